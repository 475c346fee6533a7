#include <gtest/gtest.h>

#include "crypto/p256.hpp"
#include "crypto/secp256k1.hpp"
#include "crypto/secp256k1/curve.hpp"
#include "support.hpp"

#ifdef __x86_64__
#include "crypto/secp256k1/field.hpp"
#endif

namespace assay::crypto {
namespace {

constexpr Word order = secp256k1_order;
constexpr Word generator_x = 0x79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798_w;
constexpr Word lambda = 0x5363ad4cc05c30e0a5261c028812645a122e22ea20816678df02967c1b23bd72_w;

/// Checks both fast paths against libsecp256k1, and counts the valid signatures.
size_t check_against_library(std::span<const SignedHash> signatures) {
    std::vector<std::optional<Address>> signers(signatures.size(), Address{});
    recover_batch(signatures, signers);
    size_t valid = 0;
    for (size_t i = 0; i < signatures.size(); ++i) {
        const auto expected = recover(signatures[i], Cpu::portable);
        EXPECT_EQ(signers[i], expected) << i;
        EXPECT_EQ(recover(signatures[i]), expected) << i;
        valid += expected ? 1 : 0;
    }
    return valid;
}

// The example of EIP-155.
TEST(Secp256k1, SignsAndRecoversAKnownTransaction) {
    const Word key = Word::max() / 0xff * 0x46;
    const SignedHash signature =
        sign(parse_hash("daf5a779ae972f972197303d7b574746c7ef83eadac0f2791ad23db92e4c8e53"), key)
            .value();
    EXPECT_EQ(signature.r, 0x28ef61340bd939bc2195fe537567866003e1a15d3c71ff63e1590620aa636276_w);
    EXPECT_EQ(signature.s, 0x67cbe9d8997f761aecb703304b3800ccf555c9f3dc64214b297fb1966a3b6d83_w);
    const Address signer = parse_address("9d8a62f656a8d1615c1294fd71e9cfb3e4855a4f");
    EXPECT_EQ(address_of_key(key), signer);
    for (const Cpu cpu : available_cpus()) {
        EXPECT_EQ(recover(signature, cpu), signer);
        EXPECT_EQ(
            recover({signature.hash, signature.r, order - signature.s, !signature.parity}, cpu),
            signer);
    }
}

TEST(Secp256k1, RefusesKeysOutOfRange) {
    for (const Word& key : {Word{}, order, Word::max()}) {
        EXPECT_FALSE(sign({}, key));
        EXPECT_FALSE(address_of_key(key));
    }
}

TEST(Secp256k1, RandomSignaturesMatchTheLibrary) {
    std::mt19937_64 random(1);
    size_t valid = 0;
    for (const size_t count : {0, 1, 2, 3, 4, 8, 9, 11, 12, 17, 63, 64, 65, 67, 700}) {
        std::vector<SignedHash> signatures(count);
        for (SignedHash& signature : signatures) {
            signature = {to_hash(random_word(random)), random_word(random), random_word(random),
                         random() % 2 == 0};
        }
        valid += check_against_library(signatures);
    }
    // Half of all numbers are the x of a point.
    EXPECT_NEAR(valid, 513, 60);
}

TEST(Secp256k1, ExtremeNumbersMatchTheLibrary) {
    const std::vector<Word> numbers{0,      1,           2,         (1_w << 52) - 1,  1_w << 208,
                                    order,  order - 1,   order - 2, secp256k1::prime, Word::max(),
                                    lambda, generator_x, order >> 1};
    std::vector<SignedHash> signatures;
    for (const Word& hash : numbers) {
        for (const Word& r : numbers) {
            for (const Word& s : numbers) {
                signatures.push_back({to_hash(hash), r, s, signatures.size() % 2 == 0});
            }
        }
    }
    EXPECT_GT(check_against_library(signatures), 300U);
}

// With R = G or -G, the key is (a + b) G or (a - b) G, so additions meet equal and opposite points.
TEST(Secp256k1, CollidingPointsMatchTheLibrary) {
    std::vector<Word> scalars{1, 2, 16, 512, 1024, lambda, lambda + 1, 1_w << 127, 1_w << 128};
    for (const Word& scalar : std::vector(scalars)) scalars.push_back(order - scalar);
    std::vector<SignedHash> signatures;
    for (const Word& a : scalars) {
        for (const Word& b : scalars) {
            for (const bool parity : {false, true}) {
                signatures.push_back({to_hash(mulmod(order - a, generator_x, order)), generator_x,
                                      mulmod(b, generator_x, order), parity});
            }
        }
    }
    EXPECT_EQ(check_against_library(signatures), signatures.size() - (2 * scalars.size()));
}

TEST(Secp256k1, InversesMultiplyToOne) {
    std::mt19937_64 random(4);
    for (const Word& prime : {order, secp256k1::prime}) {
        for (unsigned i = 0; i < 1024; ++i) {
            const Word start = i < 256 ? Word{1} << i : (random_word(random) >> (i % 256)) | 1;
            for (const Word& number : {start, prime - start}) {
                const Word inverse = invert_modulo(number, prime);
                ASSERT_LT(inverse, prime);
                ASSERT_EQ(mulmod(number, inverse, prime), 1) << number;
            }
        }
    }
}

TEST(Secp256k1, SplitScalarsAreShortAndRecombine) {
    std::mt19937_64 random(2);
    const auto reduced = [](const Word& half) { return half.is_negative() ? half + order : half; };
    for (int i = 0; i < 2000; ++i) {
        const Word scalar = random_word(random) % order;
        const auto [k1, k2] = split(scalar, secp256k1::lattice);
        ASSERT_EQ(addmod(reduced(k1), mulmod(reduced(k2), lambda, order), order), scalar);
        for (const Word& half : {k1, k2})
            ASSERT_LE(bit_length(half.is_negative() ? -half : half), 129U);
    }
}

#ifdef __x86_64__
[[ASSAY_AVX512]] Word evaluate_in_lanes(const Word& a, const Word& b, const Word& c) {
    using namespace secp256k1;
    const Field difference = carry(constant(a) - constant(b));
    return number_in(
        carry((difference * constant(b)) - scale(square(difference), 63) + constant(c)), 3);
}

// Random numbers all but never leave a second carry, so these are made of runs of ones and zeros.
TEST(Secp256k1, LaneArithmeticHandlesLongCarries) {
    if (this_cpu() != Cpu::avx512) GTEST_SKIP() << "this processor lacks AVX-512 IFMA";
    constexpr Word prime = secp256k1::prime;
    std::mt19937_64 random(3);
    const auto runs = [&] {
        Word word = random() % 4 == 0 ? prime : 0;
        for (uint64_t i = random() % 4; i > 0; --i) word ^= Word::max() << (random() % 20 * 13);
        return word + (random() % 3) - 1;
    };
    for (int i = 0; i < 50000; ++i) {
        const Word a = runs();
        const Word b = runs();
        const Word c = runs();
        const Word difference = addmod(a, prime - (b % prime), prime);
        const Word factor = addmod(b, mulmod(difference, prime - 63, prime), prime);
        ASSERT_EQ(evaluate_in_lanes(a, b, c), addmod(mulmod(difference, factor, prime), c, prime));
    }
}
#endif

// The first test vector of EIP-7951, which is from Project Wycheproof.
TEST(P256, AcceptsOnlyTheValidSignature) {
    const Bytes valid = parse_hex(
        "bb5a52f42f9c9261ed4361f59422a1e30036e7c32b270c8807a419feca605023"
        "2ba3a8be6b94d5ec80a6d9d1190a436effe50d85a1eee859b8cc6af9bd5c2e18"
        "4cd60b855d442f5b3c7b11eb6c4e0ae7525fe710fab9aa7c77a67f79e6fadd76"
        "2927b10512bae3eddcfe467828128bad2903269919f7086069c8c4df6c732838"
        "c7787964eaac00e5921fb1498a60f4606766b3d9685001558d1a974e7341513e");
    EXPECT_TRUE(p256_verify(valid));
    EXPECT_FALSE(p256_verify(join(valid, Bytes{0})));
    EXPECT_FALSE(p256_verify(join(ByteView{valid}.first(96), Bytes(64))));
    for (size_t field = 0; field < 5; ++field) {
        for (const Word& replacement : {Word{}, Word{1}, Word::max()}) {
            Bytes changed = valid;
            replacement.store(&changed[32 * field]);
            EXPECT_FALSE(p256_verify(changed));
        }
    }
}

}  // namespace
}  // namespace assay::crypto
