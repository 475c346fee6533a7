// Printed from spec/Evm/Precompiles/Basic.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"
#include "generated/gas.hpp"

namespace assay::generated {

/// Outputs what an oracle gave, which is nothing if it refused its input.
template <class D>
Exit answer(D& d, const BytesOf<D>& result) {
    if (d.branch(!(d.length(result) != 0_n))) return Exit::precompile_failure;
    d.set_output(result);
    return Exit::none;
}

namespace precompile {
inline constexpr Word secp256k1_order =
    0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141_w;
}  // namespace precompile

template <class D>
Exit ecrecover(D& d, const BytesOf<D>& input) {
    ASSAY_TRY(d.charge(3000_n));
    const auto hash = d.word_at(input, d.word(0_w));
    const auto v = d.word_at(input, d.word(32_w));
    const auto r = d.word_at(input, d.word(64_w));
    const auto s = d.word_at(input, d.word(96_w));
    const auto in_range =
        d.ne(r, d.word(0_w)) && d.ult(r, d.word(precompile::secp256k1_order)) &&
            d.ne(s, d.word(0_w)) &&
            d.ult(s, d.word(precompile::secp256k1_order));
    if (d.branch((d.eq(v, d.word(27_w)) || d.eq(v, d.word(28_w))) && in_range)) {
        const auto signer = d.recover_signer(hash, d.eq(v, d.word(28_w)), r, s);
        d.set_output(signer);
    }
    return Exit::none;
}

template <class D>
Exit hash_sha256(D& d, const BytesOf<D>& input) {
    ASSAY_TRY(d.charge(60_n + 12_n * word_count(d, d.length(input))));
    const auto hash = d.sha256(input);
    d.set_output(hash);
    return Exit::none;
}

template <class D>
Exit hash_ripemd160(D& d, const BytesOf<D>& input) {
    ASSAY_TRY(d.charge(600_n + 120_n * word_count(d, d.length(input))));
    const auto hash = d.ripemd160(input);
    d.set_output(d.concat(d.bytes_of_word(d.word(0_w), 12_n), hash));
    return Exit::none;
}

template <class D>
Exit identity(D& d, const BytesOf<D>& input) {
    ASSAY_TRY(d.charge(15_n + 3_n * word_count(d, d.length(input))));
    d.set_output(input);
    return Exit::none;
}

template <class D>
Exit alt_bn128_add(D& d, const BytesOf<D>& input) {
    const auto& rules = d.get_rules();
    ASSAY_TRY(d.charge(rules.bn254_add_gas));
    const auto sum = d.bn254_add(d.slice(input, 0_n, 128_n));
    return answer(d, sum);
}

template <class D>
Exit alt_bn128_mul(D& d, const BytesOf<D>& input) {
    const auto& rules = d.get_rules();
    ASSAY_TRY(d.charge(rules.bn254_mul_gas));
    const auto product = d.bn254_mul(d.slice(input, 0_n, 96_n));
    return answer(d, product);
}

template <class D>
Exit alt_bn128_pairing_check(D& d, const BytesOf<D>& input) {
    const auto& rules = d.get_rules();
    const auto size = d.length(input);
    ASSAY_TRY(d.charge(rules.bn254_pairing_gas + rules.bn254_pair_gas * (size / 192_n)));
    if (d.branch(!(size % 192_n == 0_n))) return Exit::precompile_failure;
    const auto verdict = d.bn254_pairing(input);
    return answer(d, verdict);
}

template <class D>
Exit blake2_compress(D& d, const BytesOf<D>& input) {
    if (d.branch(!(d.length(input) == 213_n))) return Exit::precompile_failure;
    const auto rounds = d.lshr(d.word_at(input, d.word(0_w)), d.word(224_w));
    ASSAY_TRY(d.charge(d.to_nat(rounds)));
    const auto is_final = d.lshr(d.word_at(input, d.word(212_w)), d.word(248_w));
    if (d.branch(!d.ule(is_final, d.word(1_w)))) return Exit::precompile_failure;
    const auto state = d.blake2f(input);
    d.set_output(state);
    return Exit::none;
}

namespace precompile {
inline constexpr Word kzg_version = 1_w;
inline constexpr Word field_elements_per_blob = 4096_w;
inline constexpr Word bls_modulus =
    0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001_w;
}  // namespace precompile

template <class D>
Exit point_evaluation(D& d, const BytesOf<D>& input) {
    if (d.branch(!(d.length(input) == 192_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(50000_n));
    const auto commitment = d.slice(input, 96_n, 48_n);
    const auto digest = d.sha256(commitment);
    const auto versioned_hash =
        d.concat(d.bytes_of_word(d.word(precompile::kzg_version), 1_n), d.slice(digest, 1_n, 31_n));
    if (d.branch(!d.eq(d.word_at(versioned_hash, d.word(0_w)), d.word_at(input, d.word(0_w))))) {
        return Exit::precompile_failure;
    }
    const auto z = d.slice(input, 32_n, 32_n);
    const auto y = d.slice(input, 64_n, 32_n);
    const auto is_valid = d.verify_kzg_proof(commitment, z, y, d.slice(input, 144_n, 48_n));
    if (d.branch(!is_valid)) return Exit::precompile_failure;
    d.set_output(d.concat(d.bytes_of_word(d.word(precompile::field_elements_per_blob), 32_n),
            d.bytes_of_word(d.word(precompile::bls_modulus), 32_n)));
    return Exit::none;
}

template <class D>
Exit p256verify(D& d, const BytesOf<D>& input) {
    ASSAY_TRY(d.charge(6900_n));
    if (d.branch(d.length(input) == 160_n)) {
        const auto is_valid = d.verify_p256(input);
        if (d.branch(is_valid)) d.set_output(d.bytes_of_word(d.word(1_w), 32_n));
    }
    return Exit::none;
}

}  // namespace assay::generated
