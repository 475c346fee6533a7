// Integer arithmetic that the curves share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/word.hpp"

namespace assay::crypto {

/// The inverse of a number in [1, prime).
Word invert_modulo(const Word& number, const Word& prime);

/// Both curves have a map (x, y) -> (beta x, y) that multiplies a point by some lambda. This is a
/// short basis of the pairs (a, b) with a + b lambda = 0 modulo the order, in two's complement.
struct Lattice {
    Word a1, b1, a2, b2;
    /// b2 and -b1, times 2^256 / order.
    Word scaled_b2, scaled_minus_b1;
};

/// Two's complement k1 and k2 with k1 + k2 lambda = scalar modulo the order (Gallant, Lambert and
/// Vanstone). Each rounding is off by at most one, so |k1| <= |a1| + |a2| and |k2| <= |b1| + |b2|.
constexpr std::array<Word, 2> split(const Word& scalar, const Lattice& lattice) {
    const auto rounded_product = [&](const Word& scaled) {
        const WideWord product = multiply_wide(scalar, scaled);
        return product.high + (product.low.bit(255) ? 1U : 0U);
    };
    const Word c1 = rounded_product(lattice.scaled_b2);
    const Word c2 = rounded_product(lattice.scaled_minus_b1);
    return {scalar - (c1 * lattice.a1) - (c2 * lattice.a2), -(c1 * lattice.b1) - (c2 * lattice.b2)};
}

/// The non-adjacent form of a two's complement number, lowest digit first: each digit is zero, or
/// odd and smaller than 2^(width - 1). It takes one more digit than the magnitude has bits.
template <size_t Length>
constexpr std::array<int8_t, Length> sparse_digits(Word number, unsigned width) {
    const int sign = number.is_negative() ? -1 : 1;
    if (number.is_negative()) number = -number;
    const uint64_t radix = uint64_t{1} << width;
    std::array<int8_t, Length> digits{};
    for (size_t position = 0; !number.is_zero();) {
        const unsigned zeros = trailing_zeros(number);
        number >>= zeros;
        position += zeros;
        const uint64_t window = number.low() % radix;
        const uint64_t borrowed = window > radix / 2 ? radix : 0;
        digits.at(position) = static_cast<int8_t>(sign * static_cast<int>(window - borrowed));
        number = number - window + borrowed;
    }
    return digits;
}

}  // namespace assay::crypto
