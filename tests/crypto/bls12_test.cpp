#include "crypto/bls12.hpp"

#include <gtest/gtest.h>

#include "crypto/kzg.hpp"
#include "support.hpp"

namespace assay::crypto {
namespace {

constexpr Word order = 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001_w;

Bytes element(const Word& number) { return join(Hash{}, to_hash(number)); }
Bytes term(const Bytes& point, const Word& scalar) { return join(point, to_hash(scalar)); }
Bytes some_g1() { return to_bytes(bls12_map_to_g1(element(5)).value()); }
Bytes some_g2() { return to_bytes(bls12_map_to_g2(join(element(5), element(6))).value()); }

void check_group(const Bytes& point, auto add, auto msm) {
    const Bytes infinity(point.size());
    EXPECT_NE(point, infinity);
    EXPECT_EQ(to_bytes(add(join(infinity, point)).value()), point);
    EXPECT_EQ(add(join(point, point)).value(), msm(term(point, order + 2)));
    EXPECT_TRUE(msm(term(point, order)).value().is_zero());
    EXPECT_TRUE(add(join(point, msm(term(point, order - 1)).value())).value().is_zero());

    std::mt19937_64 random(1);
    Bytes terms = join(term(infinity, 3), term(point, 0));
    Word total;
    for (int i = 0; i < 40; ++i) {
        const Word scalar = random_word(random);
        append(terms, term(point, scalar));
        total = addmod(total, scalar, order);
        if (i % 13 <= 1) EXPECT_EQ(msm(terms).value(), msm(term(point, total)));
    }

    EXPECT_FALSE(msm({}));
    EXPECT_FALSE(add(point));
    for (const size_t index : {0, 16, 63}) {
        Bytes damaged = point;
        damaged[index] ^= 0x80;
        EXPECT_FALSE(add(join(point, damaged)));
        EXPECT_FALSE(msm(term(damaged, 0)));
    }
}

TEST(Bls12, G1IsAGroup) { check_group(some_g1(), bls12_g1_add, bls12_g1_msm); }
TEST(Bls12, G2IsAGroup) { check_group(some_g2(), bls12_g2_add, bls12_g2_msm); }

TEST(Bls12, OnlyAdditionTakesPointsOutsideTheSubgroup) {
    const Bytes order_three = join(element(0), element(2));
    EXPECT_TRUE(bls12_g1_add(join(order_three, order_three)));
    EXPECT_FALSE(bls12_g1_msm(term(order_three, 1)));
    EXPECT_EQ(bls12_pairing_check(join(order_three, Bytes(256))), std::nullopt);
}

TEST(Bls12, MapsOnlyFieldElements) {
    Bytes prime = join(Bytes(16), parse_hex("1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
                                            "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab"));
    EXPECT_FALSE(bls12_map_to_g1(prime));
    EXPECT_FALSE(bls12_map_to_g2(join(element(0), prime)));
    --prime.back();
    EXPECT_TRUE(bls12_map_to_g1(prime));
}

TEST(Bls12, PairingIsBilinearAndNotDegenerate) {
    const Bytes p = some_g1();
    const Bytes q = some_g2();
    const Bytes start = join(p, bls12_g2_msm(term(q, 7)).value(), Bytes(128), q);
    EXPECT_EQ(bls12_pairing_check(join(start, bls12_g1_msm(term(p, order - 7)).value(), q)), true);
    EXPECT_EQ(bls12_pairing_check(start), false);
    EXPECT_EQ(bls12_pairing_check(join(p, Bytes(256))), true);
    EXPECT_EQ(bls12_pairing_check({}), std::nullopt);
}

TEST(Kzg, VerifiesSimplePolynomials) {
    // The commitments to 0, to 1 and to x: infinity, the generator, and the setup's next point.
    const Bytes zero = join(Bytes{0xc0}, Bytes(47));
    const Bytes one = parse_hex(
        "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
        "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb");
    const Bytes x = parse_hex(
        "ad3eb50121139aa34db1d545093ac9374ab7bca2c0f3bf28"
        "e27c8dcd8fc7cb42d25926fc0c97b336e9f0fb35e5a04c81");
    const auto verify = [](ByteView commitment, const Word& z, const Word& y, ByteView proof) {
        return kzg_verify_proof(commitment, to_hash(z), to_hash(y), proof);
    };
    EXPECT_TRUE(verify(zero, 9, 0, zero));
    EXPECT_TRUE(verify(one, 9, 1, zero));
    EXPECT_TRUE(verify(x, 9, 9, one));
    EXPECT_FALSE(verify(one, 9, 2, zero));
    EXPECT_FALSE(verify(zero, 0, 0, one));
    EXPECT_FALSE(verify(x, 9, 8, one));
    EXPECT_FALSE(verify(x, order + 9, 9, one));
    EXPECT_FALSE(verify(x, 9, order + 9, one));
    EXPECT_FALSE(verify(Bytes(48), 9, 0, zero));
    EXPECT_FALSE(verify({}, 9, 0, zero));
}

}  // namespace
}  // namespace assay::crypto
