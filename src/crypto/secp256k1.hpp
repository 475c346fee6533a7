// Ethereum's signatures: ECDSA on secp256k1, with the signer's address recovered from them.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "base/word.hpp"
#include "crypto/cpu.hpp"

namespace assay::crypto {

inline constexpr Word secp256k1_order =
    0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141_w;

struct SignedHash {
    Hash hash;
    Word r;
    Word s;
    /// Whether the y of the point that r names is odd: v - 27.
    bool parity = false;
};

/// Gives nothing unless r and s are in [1, order) and some key made the signature. A high s is
/// accepted, as in the precompile; the rule of EIP-2 for transactions is the caller's.
std::optional<Address> recover(const SignedHash& signature, Cpu cpu = this_cpu());

/// The same as recover on each, but faster. There is one signer for each signature.
void recover_batch(std::span<const SignedHash> signatures,
                   std::span<std::optional<Address>> signers, Cpu cpu = this_cpu());

// These give nothing unless the key is in [1, order).
/// Deterministic (RFC 6979), with a low s.
std::optional<SignedHash> sign(const Hash& hash, const Word& private_key);
std::optional<Address> address_of_key(const Word& private_key);
/// Its x and y.
std::optional<std::array<Word, 2>> public_key_of(const Word& private_key);

}  // namespace assay::crypto
