#pragma once

#include "base/bytes.hpp"

namespace assay::crypto {

/// verify_kzg_proof of EIP-4844: whether the committed polynomial has the value y at z. The points
/// are 48 bytes each, compressed, and z and y are 32. Anything malformed or out of range is false.
bool kzg_verify_proof(ByteView commitment, ByteView z, ByteView y, ByteView proof);

}  // namespace assay::crypto
