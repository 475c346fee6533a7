#pragma once

#include <span>

#include "base/bytes.hpp"
#include "base/word.hpp"
#include "crypto/cpu.hpp"

namespace assay::crypto {

/// Keccak-256 with its original padding, as in Ethereum. This is not SHA3-256.
Hash keccak256(ByteView input, Cpu cpu = this_cpu());

/// Hashes inputs of any sizes side by side, which is several times faster than one by one.
/// There is one hash for each input, and the hashes do not overlap the inputs.
void keccak256_many(std::span<const ByteView> inputs, std::span<Hash> hashes, Cpu cpu = this_cpu());

/// The hash of no bytes.
inline constexpr Hash empty_keccak256 =
    to_hash(0xc5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470_w);

}  // namespace assay::crypto
