// The curve BN254 (alt_bn128), in the encoding of EIP-196 and EIP-197. Each function gives nothing
// for a wrong size, a coordinate outside the field, or a point outside its group.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace assay::crypto {

/// Two points: 128 bytes.
std::optional<FixedBytes<64>> bn254_add(ByteView input);

/// A point and a scalar: 96 bytes.
std::optional<FixedBytes<64>> bn254_mul(ByteView input);

/// Whether the product of the pairings is one. Each pair is 192 bytes, and there may be none.
std::optional<bool> bn254_pairing_check(ByteView input);

}  // namespace assay::crypto
