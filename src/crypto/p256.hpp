#pragma once

#include "base/bytes.hpp"

namespace assay::crypto {

/// Whether the input is the 160 bytes of EIP-7951 (hash, r, s, and the key's x and y), all in
/// range, and a valid ECDSA signature on the curve P-256.
bool p256_verify(ByteView input);

}  // namespace assay::crypto
