#pragma once

#include "base/bytes.hpp"

namespace assay::crypto {

/// base ^ exponent % modulus, on big-endian numbers of any size. The result is as long as the
/// modulus, and is zero if the modulus is.
Bytes modexp(ByteView base, ByteView exponent, ByteView modulus);

}  // namespace assay::crypto
