#include "crypto/hashes.hpp"

#include <gtest/gtest.h>

#include "crypto/keccak.hpp"
#include "crypto/modexp.hpp"
#include "support.hpp"

namespace assay::crypto {
namespace {

Bytes counting_bytes(size_t size) {
    Bytes bytes(size);
    for (size_t i = 0; i < size; ++i) bytes[i] = i;
    return bytes;
}

TEST(Keccak, MatchesKnownHashes) {
    for (const Cpu cpu : available_cpus()) {
        EXPECT_EQ(to_hex(keccak256({}, cpu)),
                  "0xc5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
        EXPECT_EQ(to_hex(keccak256(as_bytes("Transfer(address,address,uint256)"), cpu)),
                  "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef");
        // Every size up to three blocks. The expected hash is from OpenSSL.
        Bytes hashes;
        for (size_t size = 0; size < 420; ++size)
            append(hashes, keccak256(counting_bytes(size), cpu));
        EXPECT_EQ(to_hex(keccak256(hashes, cpu)),
                  "0x7abffce77991106822e530d8a6e0aa928d4efd8247e320ac7762593e6e570bcc");
    }
}

TEST(Keccak, ManyIsTheSameAsOneByOne) {
    std::mt19937_64 random(1);
    const Bytes bytes = counting_bytes(1000);
    for (size_t count = 0; count < 40; ++count) {
        std::vector<ByteView> inputs(count);
        std::vector<Hash> expected;
        for (ByteView& input : inputs) {
            const size_t near_block_end = (136 * (1 + (random() % 3))) + 1 - (random() % 3);
            input = ByteView{bytes}.subspan(random() % 256,
                                            random() % 2 == 0 ? near_block_end : random() % 600);
            expected.push_back(keccak256(input, Cpu::portable));
        }
        for (const Cpu cpu : available_cpus()) {
            std::vector<Hash> hashes(count);
            keccak256_many(inputs, hashes, cpu);
            EXPECT_EQ(hashes, expected);
        }
    }
}

TEST(Hashes, MatchKnownValues) {
    EXPECT_EQ(to_hex(sha256(as_bytes("abc"))),
              "0xba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    EXPECT_EQ(to_hex(ripemd160(as_bytes("abc"))), "0x8eb208f7e05d987a9b044a8e98c6b087f15a0bfc");
    EXPECT_EQ(to_hex(ripemd160({})), "0x9c1185a5c5e9fc54612808977ee8f548b2258d31");
}

// Test vector 5 of EIP-152, which is BLAKE2b of "abc".
TEST(Blake2, CompressesAndChecksItsInput) {
    Bytes input =
        join(parse_hex("0000000c"
                       "48c9bdf267e6096a3ba7ca8485ae67bb2bf894fe72f36e3cf1361d5f3af54fa5"
                       "d182e6ad7f520e511f6c3e2b8c68059b6bbd41fbabd9831f79217e1319cde05b"),
             as_bytes("abc"), Bytes(125), Bytes{3}, Bytes(15), Bytes{1});
    EXPECT_EQ(to_hex(blake2_f(input).value()),
              "0xba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1"
              "7d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923");
    input.back() = 0;
    EXPECT_TRUE(to_hex(blake2_f(input).value()).starts_with("0x75ab69d3190a562c"));
    EXPECT_FALSE(blake2_f(ByteView{input}.subspan(1)));
    input.back() = 2;
    EXPECT_FALSE(blake2_f(input));
}

TEST(Modexp, PadsToTheModulusAndIsTotal) {
    const auto power = [](const char* base, const char* exponent, const char* modulus) {
        return to_hex(modexp(parse_hex(base), parse_hex(exponent), parse_hex(modulus)));
    };
    EXPECT_EQ(power("02", "0a", "0003e8"), "0x000018");
    EXPECT_EQ(power("", "", "07"), "0x01");
    EXPECT_EQ(power("05", "", "01"), "0x00");
    EXPECT_EQ(power("05", "02", "0000"), "0x0000");
    EXPECT_EQ(power("05", "02", ""), "0x");
    // Fermat's little theorem, as in EIP-198.
    const Word prime = -0x1000003d1_w;
    EXPECT_EQ(to_word(modexp(Bytes{3}, to_hash(prime - 1), to_hash(prime))), 1);
}

TEST(Modexp, InvertsInBn254AsTheGeneralMethodDoes) {
    std::mt19937_64 random(254);
    for (const Word& prime :
         {0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47_w,
          0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001_w}) {
        std::vector<Word> bases{0, 1, 2, prime - 1, prime, prime + 1, Word::max()};
        for (unsigned i = 0; i < 1000; ++i) bases.push_back(random_word(random) >> (i % 256));
        for (const Word& base : bases) {
            for (const Hash& exponent : {to_hash(prime - 2), to_hash(prime - 3)}) {
                // A longer base takes the general way.
                ASSERT_EQ(modexp(to_hash(base), exponent, to_hash(prime)),
                          modexp(join(Bytes{0}, to_hash(base)), exponent, to_hash(prime)));
            }
        }
    }
}

}  // namespace
}  // namespace assay::crypto
