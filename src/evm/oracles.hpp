// The primitives that make byte strings: spec/Evm/Primitive/Oracle.lean, and part of Bytes.lean.
#pragma once

#include <optional>

#include "crypto/keccak.hpp"
#include "evm/arena.hpp"
#include "evm/hash_memo.hpp"
#include "evm/values.hpp"

namespace assay::evm {

/// What these return lasts until the current frame has been closed and its output taken.
class Oracles : public Values {
public:
    Bytes keep(Bytes bytes) { return scratch_.copy(bytes); }
    Bytes concat(Bytes first, Bytes second);
    Bytes slice(Bytes bytes, Nat offset, Nat size);
    Bytes bytes_of_word(const Word& word, Nat size);

    /// For a fuzzer. Replay and the benchmarks cache no results.
    void remember_hashes() { memo_.emplace(); }

    Word keccak(Bytes data) {
        return memo_ ? memo_->keccak(data) : to_word(crypto::keccak256(data));
    }
    Bytes sha256(Bytes data);
    Bytes ripemd160(Bytes data);
    Bytes blake2f(Bytes data);
    Bytes recover_signer(const Word& hash, bool parity, const Word& r, const Word& s);
    Bytes modular_power(Bytes base, Bytes exponent, Bytes modulus);
    static bool verify_kzg_proof(Bytes commitment, Bytes z, Bytes y, Bytes proof);
    static bool verify_p256(Bytes input);
    Bytes bn254_add(Bytes input);
    Bytes bn254_mul(Bytes input);
    Bytes bn254_pairing(Bytes input);
    Bytes bls_g1_add(Bytes input);
    Bytes bls_g1_msm(Bytes input);
    Bytes bls_g2_add(Bytes input);
    Bytes bls_g2_msm(Bytes input);
    Bytes bls_pairing(Bytes input);
    Bytes bls_map_to_g1(Bytes input);
    Bytes bls_map_to_g2(Bytes input);

    [[nodiscard]] size_t scratch_capacity() const { return scratch_.capacity(); }

protected:
    Arena scratch_;

private:
    std::optional<HashMemo> memo_;
};

/// Fills the destination from `offset` in the source on, with zeros past its end. They may overlap.
void copy_padded(std::span<uint8_t> destination, ByteView source, Natural offset);

}  // namespace assay::evm
