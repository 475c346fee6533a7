// Inversion by the division steps of Bernstein and Yang, "Fast constant-time gcd computation and
// modular inversion", stopping as soon as it can, since nothing here is secret.

#include "crypto/scalar.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/word.hpp"

namespace assay::crypto {
namespace {

constexpr unsigned digit_bits = 62;
constexpr uint64_t digit_mask = (uint64_t{1} << digit_bits) - 1;

/// Lowest digit first. The last one carries the sign.
using Digits = std::array<int64_t, 5>;

[[gnu::always_inline]] inline Digits to_digits(const Word& word) {
    Digits digits{};
#pragma unroll
    for (size_t i = 0; i < digits.size(); ++i) {
        digits[i] = static_cast<int64_t>((word >> (digit_bits * i)).low() & digit_mask);
    }
    return digits;
}

/// The factors of f and g in one of their successors.
struct Row {
    int64_t of_f;
    int64_t of_g;
};

/// Takes 62 steps, which depend only on the lowest digits, and gives their effect times 2^62.
std::array<Row, 2> take_steps(int64_t& delta, uint64_t f, uint64_t g) {
    // Wrapping arithmetic is right for these signed numbers.
    std::array<uint64_t, 2> f_row{1, 0};
    std::array<uint64_t, 2> g_row{0, 1};
    uint64_t stop = uint64_t{1} << digit_bits;
    while (true) {
        const int zeros = std::countr_zero(g | stop);
        g >>= zeros;
        stop >>= zeros;
        f_row = {f_row[0] << zeros, f_row[1] << zeros};
        delta += zeros;
        if (stop == 1) break;

        // All ones to make (f, g) into (g, g - f), and zero for (f, g + f). A branch on this would
        // be guessed wrong half of the time.
        auto swap = static_cast<uint64_t>(~delta >> 63);
        asm("" : "+r"(swap));
        const auto step = [swap](uint64_t& first, uint64_t& second) {
            second = (second - swap) + (first ^ swap);
            first += second & swap;
        };
        step(f, g);
        step(f_row[0], g_row[0]);
        step(f_row[1], g_row[1]);
        delta ^= static_cast<int64_t>(swap);
    }
    return std::bit_cast<std::array<Row, 2>>(std::array{f_row, g_row});
}

/// (row.of_f a + row.of_g b + multiple modulus) / 2^62, which is exact.
[[gnu::always_inline]] inline Digits apply(const Row& row, const Digits& a, const Digits& b,
                                           int64_t multiple = 0, const Digits& modulus = {}) {
    Digits result{};
    __int128 sum = 0;
#pragma unroll
    for (size_t i = 0; i < result.size(); ++i) {
        sum += (__int128{row.of_f} * a[i]) + (__int128{row.of_g} * b[i]) +
               (__int128{multiple} * modulus[i]);
        if (i > 0) result[i - 1] = static_cast<int64_t>(sum & digit_mask);
        sum >>= digit_bits;
    }
    result.back() = static_cast<int64_t>(sum);
    return result;
}

}  // namespace

Word invert_modulo(const Word& number, const Word& prime) {
    const Digits modulus = to_digits(prime);
    uint64_t low_inverse = prime.low();
    for (int i = 0; i < 5; ++i) low_inverse *= 2 - (prime.low() * low_inverse);

    // Modulo the prime, f = d number and g = e number.
    Digits f = modulus;
    Digits g = to_digits(number);
    Digits d{};
    Digits e{1};
    // The paper's delta, less a half.
    int64_t delta = 0;
    const auto apply_modulo = [&](const Row& row) {
        const uint64_t low =
            (static_cast<uint64_t>(row.of_f) * d[0]) + (static_cast<uint64_t>(row.of_g) * e[0]);
        const int64_t multiple = static_cast<int64_t>((-low * low_inverse) << 2U) >> 2;
        return apply(row, d, e, multiple, modulus);
    };
    while ((g[0] | g[1] | g[2] | g[3] | g[4]) != 0) {
        const auto [f_row, g_row] = take_steps(delta, f[0], g[0]);
        const Digits next_f = apply(f_row, f, g);
        g = apply(g_row, f, g);
        f = next_f;
        const Digits next_d = apply_modulo(f_row);
        e = apply_modulo(g_row);
        d = next_d;
    }

    // Now f is 1 or -1, and d has grown by at most half the prime in each round.
    constexpr int64_t one = int64_t{1} << digit_bits;
    d = apply({f.back() < 0 ? -one : one, 0}, d, modulus);
    while (d.back() >= 0) d = apply({one, -one}, d, modulus);
    while (d.back() < 0) d = apply({one, one}, d, modulus);
    Word inverse;
#pragma unroll
    for (size_t i = 0; i < d.size(); ++i) inverse |= Word(d[i]) << (digit_bits * i);
    return inverse;
}

}  // namespace assay::crypto
