// The curve BLS12-381, in the encoding of EIP-2537. Each function gives nothing for a wrong size,
// a coordinate outside the field or a point off the curve; all but addition also check subgroups.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace assay::crypto {

/// Two points: 256 bytes.
std::optional<FixedBytes<128>> bls12_g1_add(ByteView input);
/// Two points: 512 bytes.
std::optional<FixedBytes<256>> bls12_g2_add(ByteView input);

/// One or more pairs of a point and a scalar, 160 bytes each.
std::optional<FixedBytes<128>> bls12_g1_msm(ByteView input);
/// One or more pairs of a point and a scalar, 288 bytes each.
std::optional<FixedBytes<256>> bls12_g2_msm(ByteView input);

/// Whether the product of the pairings is one. There are one or more pairs, 384 bytes each.
std::optional<bool> bls12_pairing_check(ByteView input);

/// A field element: 64 bytes.
std::optional<FixedBytes<128>> bls12_map_to_g1(ByteView input);
/// An element of the quadratic extension: 128 bytes.
std::optional<FixedBytes<256>> bls12_map_to_g2(ByteView input);

}  // namespace assay::crypto
