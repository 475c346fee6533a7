// Eight elements of the field side by side, each as five limbs of 52 bits, for AVX-512 IFMA.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/word.hpp"
#include "crypto/cpu.hpp"
#include "crypto/secp256k1/curve.hpp"

#define ASSAY_LANES [[ASSAY_AVX512, gnu::always_inline]] inline

namespace assay::crypto::secp256k1 {

using Vector = __m512i;
/// One bit for each lane.
using Mask = __mmask8;

inline constexpr size_t limb_count = 5;
inline constexpr int limb_bits = 52;
inline constexpr int64_t limb_mask = (int64_t{1} << limb_bits) - 1;
/// The top limb holds this many bits of a 256-bit number.
inline constexpr int top_bits = 48;
/// 2^256 modulo the prime.
inline constexpr int64_t wrap_factor = 0x1000003d1;

/// Limbs are signed, and carries are still pending. Those of a product are below 12 * 2^52, so a
/// sum of up to 128 products fits.
struct Loose {
    std::array<Vector, limb_count> limbs;
};

/// Limbs are in [0, 2^52), as the multiplier needs, and the top one is below 2^49. The number may
/// still exceed the prime.
struct Field : Loose {};

ASSAY_LANES Vector splat(int64_t value) { return _mm512_set1_epi64(value); }

ASSAY_LANES Loose operator+(Loose a, const Loose& b) {
#pragma unroll
    for (size_t i = 0; i < limb_count; ++i) a.limbs[i] += b.limbs[i];
    return a;
}

ASSAY_LANES Loose operator-(Loose a, const Loose& b) {
#pragma unroll
    for (size_t i = 0; i < limb_count; ++i) a.limbs[i] -= b.limbs[i];
    return a;
}

/// Multiplies by a small number, or by one for each lane.
template <typename Small>
ASSAY_LANES Loose scale(Loose a, Small factor) {
#pragma unroll
    for (Vector& limb : a.limbs) limb *= factor;
    return a;
}

template <typename Element>
ASSAY_LANES Element select(Mask lanes, const Element& chosen, Element other) {
#pragma unroll
    for (size_t i = 0; i < limb_count; ++i) {
        other.limbs[i] = _mm512_mask_blend_epi64(lanes, other.limbs[i], chosen.limbs[i]);
    }
    return other;
}

/// Lane i of the result is lane sources[i].
template <typename Element>
ASSAY_LANES Element permute(Element a, Vector sources) {
#pragma unroll
    for (Vector& limb : a.limbs) limb = _mm512_permutexvar_epi64(sources, limb);
    return a;
}

ASSAY_LANES void wrap_top(Loose& a) {
    a.limbs[0] += (a.limbs[4] >> top_bits) * wrap_factor;
    a.limbs[4] &= (int64_t{1} << top_bits) - 1;
}

ASSAY_LANES bool has_carries(const Loose& a) {
    const Vector all = a.limbs[0] | a.limbs[1] | a.limbs[2] | a.limbs[3] | a.limbs[4];
    return _mm512_test_epi64_mask(all, splat(~limb_mask)) != 0;
}

ASSAY_LANES Field carry(Loose a) {
    // All limbs pass on their carries at once. Only a limb of nearly all ones or all zeros is left
    // with another, and then they are passed on in order.
    wrap_top(a);
#pragma unroll
    for (size_t i = limb_count - 1; i > 0; --i) {
        a.limbs[i] += a.limbs[i - 1] >> limb_bits;
        a.limbs[i - 1] &= limb_mask;
    }
    while (has_carries(a)) [[unlikely]] {
        wrap_top(a);
#pragma unroll
        for (size_t i = 1; i < limb_count; ++i) {
            a.limbs[i] += a.limbs[i - 1] >> limb_bits;
            a.limbs[i - 1] &= limb_mask;
        }
    }
    return {a};
}

/// The columns of a product, before it is reduced. Each is the sum of two parts, which halves the
/// number of additions that must wait for one another.
struct Columns {
    std::array<Vector, 2 * limb_count> lows;
    std::array<Vector, 2 * limb_count> highs;
};

/// Adds the product of the low 52 bits of a and b to a column and the next.
ASSAY_LANES void add_product(Columns& columns, size_t column, Vector a, Vector b) {
    columns.lows[column] = _mm512_madd52lo_epu64(columns.lows[column], a, b);
    columns.highs[column + 1] = _mm512_madd52hi_epu64(columns.highs[column + 1], a, b);
}

ASSAY_LANES Loose reduce(Columns columns) {
    auto& [lows, highs] = columns;
    const Vector factor = splat(wrap_factor << (limb_bits - top_bits));
    // The top column has no carry, and goes first because it spills into column 5.
    add_product(columns, 4, highs[9], factor);
#pragma unroll
    for (size_t i = 4; i-- > 0;) {
        const Vector column = lows[i + limb_count] + highs[i + limb_count];
        add_product(columns, i, column, factor);
        lows[i + 1] = _mm512_madd52lo_epu64(lows[i + 1], column >> limb_bits, factor);
    }
    return {lows[0], lows[1] + highs[1], lows[2] + highs[2], lows[3] + highs[3],
            lows[4] + highs[4]};
}

ASSAY_LANES Loose operator*(const Field& a, const Field& b) {
    Columns columns{};
#pragma unroll
    for (size_t i = limb_count; i-- > 0;) {
#pragma unroll
        for (size_t j = limb_count; j-- > 0;) add_product(columns, i + j, a.limbs[i], b.limbs[j]);
    }
    return reduce(columns);
}

ASSAY_LANES Loose square(const Field& a) {
    Columns columns{};
#pragma unroll
    for (size_t i = limb_count; i-- > 0;) {
#pragma unroll
        for (size_t j = i; j-- > 0;) add_product(columns, i + j, a.limbs[i], a.limbs[j]);
    }
#pragma unroll
    for (size_t i = 0; i < 2 * limb_count; ++i) {
        columns.lows[i] *= 2;
        columns.highs[i] *= 2;
    }
#pragma unroll
    for (size_t i = 0; i < limb_count; ++i) add_product(columns, 2 * i, a.limbs[i], a.limbs[i]);
    return reduce(columns);
}

constexpr int64_t limb_of(const Word& number, size_t index) {
    return static_cast<int64_t>((number >> (limb_bits * index)).low()) & limb_mask;
}

/// The same number in every lane.
ASSAY_LANES Field constant(const Word& number) {
    Field field{};
#pragma unroll
    for (size_t i = 0; i < limb_count; ++i) field.limbs[i] = splat(limb_of(number, i));
    return field;
}

/// The number in one lane, below the prime.
ASSAY_LANES Word number_in(const Field& field, size_t lane) {
    Word number;
#pragma unroll
    for (size_t i = 0; i < limb_count; ++i) number |= Word(field.limbs[i][lane]) << (limb_bits * i);
    const Word overflow = Word(field.limbs[4][lane] >> top_bits) * -prime;
    const Word sum = number + overflow;
    return sum < number || sum >= prime ? sum - prime : sum;
}

}  // namespace assay::crypto::secp256k1
