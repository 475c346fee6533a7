// The curve y^2 = x^3 + 7, and the part of signature recovery that is done in vector lanes.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "base/word.hpp"
#include "crypto/scalar.hpp"

namespace assay::crypto::secp256k1 {

inline constexpr Word prime = 0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f_w;
inline constexpr Word beta = 0x7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee_w;
inline constexpr Lattice lattice = {
    .a1 = 0x3086d221a7d46bcde86c90e49284eb15_w,
    .b1 = -0xe4437ed6010e88286f547fa90abfe4c3_w,
    .a2 = 0x114ca50f7a8e2f3f657c1108d9d44cfd8_w,
    .b2 = 0x3086d221a7d46bcde86c90e49284eb15_w,
    .scaled_b2 = 0x3086d221a7d46bcde86c90e49284eb15_w,
    .scaled_minus_b1 = 0xe4437ed6010e88286f547fa90abfe4c4_w,
};

/// The halves of a split scalar are below 1.28 * 2^128, so this many bits hold them and a sign.
inline constexpr size_t half_bits = 130;

inline constexpr size_t lane_count = 8;

/// Asks for a G + b R, where G is the generator, and R has this x and a y of this parity.
/// The scalars a and b are split by the lattice.
struct Combination {
    std::array<Word, 2> generator_scalar;
    std::array<Word, 2> point_scalar;
    Word x;
    bool parity = false;
};

/// The point (x / z, y / z). A z of zero stands for infinity, or says that there is no R.
struct Projective {
    Word x, y, z;
};

// These need Cpu::avx512. They take time that depends on their input, which is public.

/// Spreads the work of one combination over the lanes.
Projective combine_one(const Combination& combination);

/// Gives each combination a lane.
void combine_lanes(std::span<const Combination, lane_count> combinations,
                   std::span<Projective, lane_count> results);

}  // namespace assay::crypto::secp256k1
