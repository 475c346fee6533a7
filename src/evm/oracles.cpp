#include "evm/oracles.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "crypto/bls12.hpp"
#include "crypto/bn254.hpp"
#include "crypto/hashes.hpp"
#include "crypto/kzg.hpp"
#include "crypto/modexp.hpp"
#include "crypto/p256.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::evm {
namespace {

// An oracle that refuses its input answers with no bytes.

template <size_t Size>
ByteView answer(Oracles& oracles, const std::optional<FixedBytes<Size>>& result) {
    return result ? oracles.keep(*result) : ByteView{};
}

ByteView answer(Oracles& oracles, std::optional<bool> verdict) {
    return verdict ? oracles.bytes_of_word(Oracles::word_of_bool(*verdict), 32_n) : ByteView{};
}

}  // namespace

void copy_padded(std::span<uint8_t> destination, ByteView source, Natural offset) {
    const size_t start = std::min(offset.value, source.size());
    const size_t present = std::min(destination.size(), source.size() - start);
    if (present != 0) std::memmove(destination.data(), source.data() + start, present);
    if (present != destination.size()) std::ranges::fill(destination.subspan(present), 0);
}

ByteView Oracles::concat(Bytes first, Bytes second) {
    const size_t size = first.size() + second.size();
    uint8_t* joined = scratch_.allocate(size);
    std::ranges::copy(second, std::ranges::copy(first, joined).out);
    return {joined, size};
}

ByteView Oracles::slice(Bytes bytes, Nat offset, Nat size) {
    if (offset + size <= length(bytes)) return bytes.subspan(offset.value, size.value);
    const std::span padded{scratch_.allocate(size.value), size.value};
    copy_padded(padded, bytes, offset);
    return padded;
}

ByteView Oracles::bytes_of_word(const Word& word, Nat size) {
    return keep(to_hash(word)).last(size.value);
}

ByteView Oracles::sha256(Bytes data) { return keep(crypto::sha256(data)); }
ByteView Oracles::ripemd160(Bytes data) { return keep(crypto::ripemd160(data)); }
ByteView Oracles::blake2f(Bytes data) { return answer(*this, crypto::blake2_f(data)); }

ByteView Oracles::recover_signer(const Word& hash, bool parity, const Word& r, const Word& s) {
    const auto signer = crypto::recover({.hash = to_hash(hash), .r = r, .s = s, .parity = parity});
    return signer ? bytes_of_word(to_word(*signer), 32_n) : Bytes{};
}

ByteView Oracles::modular_power(Bytes base, Bytes exponent, Bytes modulus) {
    return keep(crypto::modexp(base, exponent, modulus));
}

bool Oracles::verify_kzg_proof(Bytes commitment, Bytes z, Bytes y, Bytes proof) {
    return crypto::kzg_verify_proof(commitment, z, y, proof);
}

bool Oracles::verify_p256(Bytes input) { return crypto::p256_verify(input); }

ByteView Oracles::bn254_add(Bytes input) { return answer(*this, crypto::bn254_add(input)); }
ByteView Oracles::bn254_mul(Bytes input) { return answer(*this, crypto::bn254_mul(input)); }
ByteView Oracles::bn254_pairing(Bytes input) {
    return answer(*this, crypto::bn254_pairing_check(input));
}

ByteView Oracles::bls_g1_add(Bytes input) { return answer(*this, crypto::bls12_g1_add(input)); }
ByteView Oracles::bls_g1_msm(Bytes input) { return answer(*this, crypto::bls12_g1_msm(input)); }
ByteView Oracles::bls_g2_add(Bytes input) { return answer(*this, crypto::bls12_g2_add(input)); }
ByteView Oracles::bls_g2_msm(Bytes input) { return answer(*this, crypto::bls12_g2_msm(input)); }
ByteView Oracles::bls_pairing(Bytes input) {
    return answer(*this, crypto::bls12_pairing_check(input));
}
ByteView Oracles::bls_map_to_g1(Bytes input) {
    return answer(*this, crypto::bls12_map_to_g1(input));
}
ByteView Oracles::bls_map_to_g2(Bytes input) {
    return answer(*this, crypto::bls12_map_to_g2(input));
}

}  // namespace assay::evm
