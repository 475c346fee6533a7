#pragma once

#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::crypto::secp256k1 {

/// recover_batch for Cpu::avx512.
void recover_in_lanes(std::span<const SignedHash> signatures,
                      std::span<std::optional<Address>> signers);

}  // namespace assay::crypto::secp256k1
