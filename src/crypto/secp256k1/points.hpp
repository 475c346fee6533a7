// Eight points side by side. The formulas are those of Renes, Costello and Batina, "Complete
// addition formulas for prime order elliptic curves": they hold for all points, infinity included,
// so no lane ever needs a path of its own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/word.hpp"
#include "crypto/cpu.hpp"
#include "crypto/secp256k1/curve.hpp"
#include "crypto/secp256k1/field.hpp"

namespace assay::crypto::secp256k1 {

/// Three times the curve's constant.
inline constexpr int64_t three_b = 21;

/// (x / z, y / z) in each lane. Infinity is (0, 1, 0).
struct Points {
    Field x, y, z;
};

// The result may be one of the operands.
[[ASSAY_AVX512]] void add(Points& sum, const Points& p, const Points& q);
[[ASSAY_AVX512]] void double_in_place(Points& p);

/// Multiplies the chosen lanes by lambda.
ASSAY_LANES void apply_endomorphism(Points& p, Mask lanes) {
    p.x = select(lanes, carry(p.x * constant(beta)), p.x);
}

ASSAY_LANES Points permute_points(const Points& p, Vector sources) {
    return {permute(p.x, sources), permute(p.y, sources), permute(p.z, sources)};
}

/// One point in memory: the lowest limbs of x, y and z, then the next limbs, and so on.
struct alignas(64) Stored {
    std::array<int64_t, 16> limbs;
};

inline constexpr Stored stored_infinity{{0, 1}};

/// A point for each lane, to be negated in some.
struct Terms {
    std::array<const Stored*, lane_count> points;
    Mask negated;

    void set(size_t lane, const Stored* point, bool negate) {
        points[lane] = point;
        negated |= static_cast<unsigned>(negate) << lane;
    }
};

inline constexpr Terms no_terms{
    {&stored_infinity, &stored_infinity, &stored_infinity, &stored_infinity, &stored_infinity,
     &stored_infinity, &stored_infinity, &stored_infinity},
    0};

[[ASSAY_AVX512]] Points load(const Terms& terms);
/// Lane i goes to first[i * stride].
[[ASSAY_AVX512]] void store(const Points& p, Stored* first, size_t stride);

/// A half scalar as digits in [-2^(Width - 1), 2^(Width - 1)), lowest first.
template <size_t Width>
constexpr std::array<int16_t, half_bits / Width> signed_windows(const Word& half) {
    static_assert(half_bits % Width == 0);
    constexpr size_t count = half_bits / Width;
    constexpr uint64_t middle = 1U << (Width - 1);
    // Adding the middle value to every digit makes them all non-negative, and so free of borrows.
    constexpr Word bias = [] {
        Word sum;
        for (size_t i = 0; i < count; ++i) sum = (sum << Width) + middle;
        return sum;
    }();
    const Word biased = half + bias;
    std::array<int16_t, count> digits{};
#pragma unroll
    for (size_t i = 0; i < count; ++i) {
        digits[i] = static_cast<int16_t>(((biased >> (Width * i)).low() % (2 * middle)) - middle);
    }
    return digits;
}

inline constexpr size_t generator_width = 10;
inline constexpr size_t generator_windows = half_bits / generator_width;

/// |digit| 2^(generator_width * window) G, from a table that is built on first use.
const Stored* generator_multiple(size_t window, int digit);

}  // namespace assay::crypto::secp256k1
