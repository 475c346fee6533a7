// src/crypto with the C calling convention of Oracles.lean. Every argument is borrowed.
#include <lean/lean.h>

#include <algorithm>
#include <optional>

#include "crypto/bls12.hpp"
#include "crypto/bn254.hpp"
#include "crypto/hashes.hpp"
#include "crypto/keccak.hpp"
#include "crypto/kzg.hpp"
#include "crypto/modexp.hpp"
#include "crypto/p256.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::crypto {
namespace {

using Array = lean_object*;

ByteView view(Array bytes) { return {lean_sarray_cptr(bytes), lean_sarray_size(bytes)}; }

Array answer(ByteView bytes) {
    Array array = lean_alloc_sarray(1, bytes.size(), bytes.size());
    std::ranges::copy(bytes, lean_sarray_cptr(array));
    return array;
}

Array answer(bool verdict) { return answer(to_hash(Word{verdict ? 1U : 0U})); }
Array answer(const Address& address) { return answer(to_hash(to_word(address))); }

/// An oracle that refuses its input answers with no bytes.
template <typename Result>
Array answer(const std::optional<Result>& result) {
    return result ? answer(*result) : answer(ByteView{});
}

}  // namespace

extern "C" {

Array assay_keccak(Array data) { return answer(keccak256(view(data))); }
Array assay_sha256(Array data) { return answer(sha256(view(data))); }
Array assay_ripemd160(Array data) { return answer(ripemd160(view(data))); }
Array assay_blake2f(Array input) { return answer(blake2_f(view(input))); }

Array assay_recover(Array hash, uint8_t parity, Array r, Array s) {
    return answer(recover({.hash = to_hash(to_word(view(hash))),
                           .r = to_word(view(r)),
                           .s = to_word(view(s)),
                           .parity = parity != 0}));
}

Array assay_address_of_key(Array key) { return answer(address_of_key(to_word(view(key)))); }

Array assay_modexp(Array base, Array exponent, Array modulus) {
    return answer(modexp(view(base), view(exponent), view(modulus)));
}

Array assay_bn254_add(Array input) { return answer(bn254_add(view(input))); }
Array assay_bn254_mul(Array input) { return answer(bn254_mul(view(input))); }
Array assay_bn254_pairing(Array input) { return answer(bn254_pairing_check(view(input))); }

uint8_t assay_kzg(Array commitment, Array z, Array y, Array proof) {
    return kzg_verify_proof(view(commitment), view(z), view(y), view(proof)) ? 1 : 0;
}

Array assay_bls_g1_add(Array input) { return answer(bls12_g1_add(view(input))); }
Array assay_bls_g1_msm(Array input) { return answer(bls12_g1_msm(view(input))); }
Array assay_bls_g2_add(Array input) { return answer(bls12_g2_add(view(input))); }
Array assay_bls_g2_msm(Array input) { return answer(bls12_g2_msm(view(input))); }
Array assay_bls_pairing(Array input) { return answer(bls12_pairing_check(view(input))); }
Array assay_bls_map_to_g1(Array input) { return answer(bls12_map_to_g1(view(input))); }
Array assay_bls_map_to_g2(Array input) { return answer(bls12_map_to_g2(view(input))); }

uint8_t assay_p256(Array input) { return p256_verify(view(input)) ? 1 : 0; }

}  // extern "C"

}  // namespace assay::crypto
