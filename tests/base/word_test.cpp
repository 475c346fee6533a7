#include "base/word.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <unordered_set>

#include "base/natural.hpp"
#include "input_error.hpp"

namespace assay {
namespace {

// The compiler's own wide integers are the oracle.
using Unsigned = unsigned _BitInt(256);
using Double = unsigned _BitInt(512);

Unsigned exact(const Word& word) { return std::bit_cast<Unsigned>(word); }
Word wrap(Unsigned number) { return std::bit_cast<Word>(number); }

// Wide division expands to much code, so it is written once.
[[gnu::noinline]] Double quotient(Double a, Double b) { return b == 0 ? 0 : a / b; }
Word remainder(Double a, Double b) { return wrap(b == 0 ? 0 : a - (quotient(a, b) * b)); }

/// Mostly made of extreme limbs, which reach the rare corrections of long division.
Word random_word(std::mt19937_64& random) {
    constexpr uint64_t top = uint64_t{1} << 63;
    Word word;
    for (uint64_t& limb : word.limbs) {
        const std::array<uint64_t, 10> choices{0,   0,       1,       UINT64_MAX, UINT64_MAX - 1,
                                               top, top - 1, top + 1, random(),   random()};
        limb = choices[random() % choices.size()];
    }
    return random() % 2 == 0 ? word : wrap(exact(word) >> (random() % 256));
}

TEST(Word, RingOperationsAndOrderMatchTheOracle) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 20000; ++i) {
        const Word a = random_word(random);
        const Word b = i % 16 == 0 ? a : random_word(random);
        const Unsigned x = exact(a);
        const Unsigned y = exact(b);
        ASSERT_EQ(a + b, wrap(x + y));
        ASSERT_EQ(a - b, wrap(x - y));
        ASSERT_EQ(a * b, wrap(x * y));
        ASSERT_EQ((a & b) ^ ~(a | b), wrap((x & y) ^ ~(x | y)));
        ASSERT_EQ(a == b, x == y);
        ASSERT_EQ(a <= b, x <= y);
        ASSERT_EQ(a <=> b, x <=> y);
        ASSERT_EQ(slt(a, b), static_cast<_BitInt(256)>(x) < static_cast<_BitInt(256)>(y));
        ASSERT_EQ(add_overflows(a, b), (Double{x} + y) >> 256 != 0);
        ASSERT_EQ(mul_overflows(a, b), (Double{x} * y) >> 256 != 0);
    }
}

TEST(Word, DivisionMatchesTheOracle) {
    std::mt19937_64 random(2);
    for (int i = 0; i < 50000; ++i) {
        const Word a = random_word(random);
        const Word b = random_word(random);
        const Word m = random_word(random);
        ASSERT_EQ(udiv(a, m), wrap(quotient(exact(a), exact(m)))) << a << " " << m;
        ASSERT_EQ(umod(a, m), remainder(exact(a), exact(m))) << a << " " << m;
        ASSERT_EQ(addmod(a, b, m), remainder(Double{exact(a)} + exact(b), exact(m)));
        ASSERT_EQ(mulmod(a, b, m), remainder(Double{exact(a)} * exact(b), exact(m)));
    }
}

TEST(Word, SignedDivisionTruncatesAndIsTotal) {
    for (const int a : {-7, -6, 0, 6, 7}) {
        for (const int b : {-8, -3, -1, 1, 3, 8}) {
            EXPECT_EQ(sdiv(wrap(a), wrap(b)), wrap(a / b));
            EXPECT_EQ(smod(wrap(a), wrap(b)), wrap(a % b));
        }
        EXPECT_EQ(sdiv(wrap(a), 0), 0);
        EXPECT_EQ(smod(wrap(a), 0), 0);
    }
    const Word lowest = Word{1} << 255;
    EXPECT_EQ(sdiv(lowest, Word::max()), lowest);
    EXPECT_EQ(smod(lowest, Word::max()), 0);
}

TEST(Word, ShiftsMatchTheOracle) {
    std::mt19937_64 random(3);
    for (unsigned i = 0; i < 256 * 20; ++i) {
        const Word a = random_word(random);
        const unsigned count = i % 256;
        ASSERT_EQ(shl(a, count), wrap(exact(a) << count));
        ASSERT_EQ(lshr(a, count), wrap(exact(a) >> count));
        ASSERT_EQ(ashr(a, count), wrap(static_cast<_BitInt(256)>(exact(a)) >> count));
    }
    for (const Word& count : {Word{256}, Word{1} << 32, Word{1} << 64, Word::max()}) {
        EXPECT_EQ(shl(Word::max(), count), 0);
        EXPECT_EQ(lshr(Word::max(), count), 0);
        EXPECT_EQ(ashr(Word{1} << 255, count), Word::max());
        EXPECT_EQ(ashr(Word::max() >> 1, count), 0);
    }
}

TEST(Word, PowerIsRepeatedMultiplication) {
    for (const Word& base : {0_w, 1_w, 2_w, 3_w, 10_w, 256_w, 1_w << 255, Word::max()}) {
        Word power = 1;
        for (unsigned exponent = 0; exponent < 300; ++exponent, power *= base) {
            ASSERT_EQ(pow(base, exponent), power) << base << " " << exponent;
        }
    }
    EXPECT_EQ(pow(3, Word::max()) * 3, 1);
    EXPECT_EQ(pow(2, Word{1} << 64), 0);
}

TEST(Word, CountsBits) {
    EXPECT_EQ(leading_zeros(0), 256U);
    EXPECT_EQ(trailing_zeros(0), 256U);
    EXPECT_EQ(byte_length(0), 0U);
    for (unsigned bit = 0; bit < 256; ++bit) {
        EXPECT_EQ(leading_zeros(Word::max() >> bit), bit);
        EXPECT_EQ(trailing_zeros(Word::max() << bit), bit);
        EXPECT_EQ(byte_length(Word{1} << bit), (bit / 8) + 1);
    }
}

TEST(Word, HashSpreadsEveryBit) {
    for (unsigned shift = 0; shift <= 248; shift += 8) {
        std::unordered_set<uint64_t> lows;
        std::unordered_set<uint64_t> highs;
        for (unsigned i = 0; i < 256; ++i) {
            lows.insert(hash_value(Word{i} << shift) % 1024);
            highs.insert(hash_value(Word{i} << shift) >> 54);
        }
        EXPECT_GT(lows.size(), 200U) << shift;
        EXPECT_GT(highs.size(), 200U) << shift;
    }
}

TEST(Word, TextRoundTrips) {
    EXPECT_EQ(to_hex(Word{}), "0x0");
    EXPECT_EQ(to_hex(Word{0x1ab}), "0x1ab");
    EXPECT_EQ(to_decimal(pow(10, 40) + 7), "1" + std::string(39, '0') + "7");
    EXPECT_EQ(parse_word("0XfF"), 255);
    EXPECT_EQ(parse_hex_word(std::string(70, '0') + "10"), 16);
    static_assert(18'446'744'073'709'551'616_w == 0x10000000000000000_w);
    std::mt19937_64 random(4);
    for (int i = 0; i < 1000; ++i) {
        const Word word = random_word(random);
        ASSERT_EQ(parse_word(to_decimal(word)), word);
        ASSERT_EQ(parse_word(to_hex(word)), word);
    }
}

TEST(Word, BadTextNamesTheCause) {
    const auto error = [](const std::string& text) { return error_of(parse_word, text); };
    std::string past_max = to_decimal(Word::max());
    ++past_max.back();
    EXPECT_EQ(error(past_max), "the number does not fit in 256 bits");
    EXPECT_EQ(error("0x1" + std::string(64, '0')), "the number does not fit in 256 bits");
    EXPECT_EQ(error(""), "expected a number, but found no digits");
    EXPECT_EQ(error("0x"), "expected a number, but found no digits");
    EXPECT_EQ(error("1e18"), "'e' at position 2 is not a decimal digit");
    EXPECT_EQ(error("-1"), "'-' at position 1 is not a decimal digit");
}

TEST(Natural, IsExactUntilItSaturates) {
    EXPECT_EQ((2_n + 3_n) * 4_n - 1_n, 19_n);
    EXPECT_EQ(3_n - 4_n, 0_n);
    EXPECT_EQ(7_n / 2_n, 3_n);
    EXPECT_EQ(7_n % 2_n, 1_n);
    EXPECT_EQ(7_n / 0_n, 0_n);
    EXPECT_EQ(7_n % 0_n, 7_n);
    EXPECT_EQ(min(1_n, 2_n), 1_n);
    EXPECT_EQ(max(1_n, 2_n), 2_n);
    EXPECT_EQ(Natural{Word{5}}, 5_n);
    const Natural half{uint64_t{1} << 63};
    EXPECT_TRUE((half + half).is_too_large());
    EXPECT_TRUE((half * 2_n).is_too_large());
    EXPECT_TRUE(Natural{Word{1} << 64}.is_too_large());
}

TEST(Natural, TooLargeIsSticky) {
    constexpr Natural large = Natural::too_large();
    for (const Natural result : {large + 1_n, large * 2_n, large - 9_n, large / 9_n, large % 9_n}) {
        EXPECT_EQ(result, large);
    }
    for (const Natural result : {large * 0_n, large / 0_n, 9_n - large, 9_n / large}) {
        EXPECT_EQ(result, 0_n);
    }
}

}  // namespace
}  // namespace assay
