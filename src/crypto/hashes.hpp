// The hash functions of the precompiles.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace assay::crypto {

Hash sha256(ByteView input);

FixedBytes<20> ripemd160(ByteView input);

/// BLAKE2b's compression function, on the 213 bytes of EIP-152: rounds, state, message, offset and
/// final flag. Gives the new state, or nothing for another size or a flag other than 0 and 1.
std::optional<FixedBytes<64>> blake2_f(ByteView input);

}  // namespace assay::crypto
