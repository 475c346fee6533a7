#include "crypto/bn254.hpp"

#include <gtest/gtest.h>

#include "crypto/bn254/field.hpp"
#include "support.hpp"

namespace assay::crypto {
namespace {

using bn254::prime;
constexpr Word order = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001_w;

const Bytes g1 = join(to_hash(1), to_hash(2));
const Bytes g2 = parse_hex(
    "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"
    "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"
    "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"
    "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa");
// The next three were computed with plain affine formulas.
const Bytes seven_g2 = parse_hex(
    "2903ba015a9abde26a5d081e84551e63be0fd4516e46ee6d593edeba46362455"
    "224bdc5d4327fcf8ed702e01de1c2f1657a253ba75e32a89c390142aaa28b308"
    "03c8b7cda6b2dedb7aeeaf5fda464ad17036bea1c4e6f7adbaed1ebe0335e0d8"
    "1d92fff52a265017eeccb372e37d7a7bd431800eca28dfd82e21e8054114233f");
const Bytes point_of_order_10069 = parse_hex(
    "0f0a87c117963381ad55ab9b17e3c4f9533ef81d16b752be905d1a444b982519"
    "25d0b2ba5c369c1dbbfed41ccb191fe4df508cf88faf370494b4867a332815ec"
    "01961c59a0d89a4d27fe2b87137614a142c3ad7ada8b3fb5580462e2a5a99847"
    "2e4585f85183195d71c90a2d1d38655cb0ff30b352fdf58d6a36d8fbb3ee84a1");
const Bytes g2_plus_that_point = parse_hex(
    "17e5d224c5f68f03c1abb67d16cf2f541bdd0284a402129e25b7ce3ff6e27ea8"
    "17250faaafeabc320ff7c8486d0a26ea8c347d73d71970c622b92fcaef09d849"
    "093c8f136f4e51bb42f2c64351517fbae12b146ceccd83763a1329870e0c0c81"
    "11c6123f1007dc08117d7a8b6874ce3b558a701ace0fd89006f071d46b5a1cc8");

Bytes times(const Bytes& point, const Word& scalar) {
    return to_bytes(bn254_mul(join(point, to_hash(scalar))).value());
}
Bytes plus(const Bytes& a, const Bytes& b) { return to_bytes(bn254_add(join(a, b)).value()); }

TEST(Bn254, FieldMatchesWordArithmetic) {
    std::mt19937_64 random(1);
    const auto element = [&] {
        const Word number = (random_word(random) >> (random() % 300)) % prime;
        return bn254::Fp{random() % 2 == 0 ? number : prime - 1 - number};
    };
    const auto product = [](const bn254::Fp& a, const bn254::Fp& b) {
        return bn254::Fp::from(mulmod(a.number(), b.number(), prime));
    };
    for (int i = 0; i < 10000; ++i) {
        const bn254::Fp2 a{element(), element()};
        const bn254::Fp2 b{element(), element()};
        const bn254::Fp2 expected{product(a.real, b.real) - product(a.imaginary, b.imaginary),
                                  product(a.real, b.imaginary) + product(a.imaginary, b.real)};
        for (const Cpu cpu : available_cpus()) {
            ASSERT_EQ(multiply(a.real, b.real, cpu), product(a.real, b.real));
            ASSERT_EQ(multiply(a, b, cpu), expected);
        }
        ASSERT_EQ(square(a), a * a);
        ASSERT_EQ(times_xi(a), (a * bn254::Fp2{bn254::Fp::from(9), bn254::Fp::one()}));
        if (!a.is_zero()) ASSERT_EQ(a * inverse(a), bn254::Fp2{.real = bn254::Fp::one()});
    }
}

TEST(Bn254, FormsAGroupOfTheRightOrder) {
    const Bytes infinity(64);
    EXPECT_EQ(to_hex(plus(g1, g1)),
              "0x030644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd3"
              "15ed738c0e0a7c92e7845f96b2ae9c0a68a6a449e3538fc7ff3ebf7a5a18a2c4");
    EXPECT_EQ(times(g1, order), infinity);
    EXPECT_EQ(times(infinity, 5), infinity);
    EXPECT_EQ(plus(g1, times(g1, order - 1)), infinity);
    EXPECT_EQ(times(g1, Word::max()), times(g1, Word::max() % order));
    Bytes sum = infinity;
    for (unsigned i = 0; i < 70; ++i, sum = plus(sum, g1)) EXPECT_EQ(times(g1, i), sum);

    std::mt19937_64 random(2);
    for (int i = 0; i < 100; ++i) {
        const Word a = random_word(random);
        const Word b = random_word(random) >> (random() % 256);
        EXPECT_EQ(plus(times(g1, a), times(g1, b)), times(g1, addmod(a, b, order)));
        EXPECT_EQ(times(times(g1, a), b), times(g1, mulmod(a, b, order)));
    }
}

TEST(Bn254, PairingIsBilinearAndNotDegenerate) {
    EXPECT_EQ(bn254_pairing_check({}), true);
    EXPECT_EQ(bn254_pairing_check(join(g1, g2)), false);
    EXPECT_EQ(bn254_pairing_check(join(Bytes(64), g2)), true);
    EXPECT_EQ(bn254_pairing_check(join(g1, Bytes(128))), true);
    std::mt19937_64 random(3);
    for (int i = 0; i < 10; ++i) {
        const Bytes point = times(g1, random_word(random));
        const Bytes start = join(point, seven_g2, g1, Bytes(128), Bytes(64), g2);
        EXPECT_EQ(bn254_pairing_check(join(start, times(point, order - 7), g2)), true);
        EXPECT_EQ(bn254_pairing_check(join(start, times(point, order - 6), g2)), false);
    }
}

TEST(Bn254, RefusesPointsOutsideTheGroups) {
    for (const Bytes& bad : {join(to_hash(1), to_hash(3)), join(to_hash(prime + 1), to_hash(2)),
                             join(to_hash(0), to_hash(prime))}) {
        EXPECT_FALSE(bn254_add(join(g1, bad)));
        EXPECT_FALSE(bn254_mul(join(bad, Hash{})));
        EXPECT_EQ(bn254_pairing_check(join(bad, Bytes(128))), std::nullopt);
    }
    for (const Bytes& bad : {join(g1, g1), point_of_order_10069, g2_plus_that_point}) {
        EXPECT_EQ(bn254_pairing_check(join(g1, bad)), std::nullopt);
        EXPECT_EQ(bn254_pairing_check(join(Bytes(64), bad)), std::nullopt);
    }
    EXPECT_FALSE(bn254_add(g1));
    EXPECT_FALSE(bn254_mul(g1));
    EXPECT_EQ(bn254_pairing_check(g2), std::nullopt);
}

}  // namespace
}  // namespace assay::crypto
