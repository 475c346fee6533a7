// Printed from spec/Evm/Precompiles.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"
#include "generated/precompiles/basic.hpp"
#include "generated/precompiles/bls.hpp"
#include "generated/precompiles/modexp.hpp"

namespace assay::generated {

/// Runs what `isPrecompile` has recognised. EELS: `vm/precompiled_contracts/mapping.py`.
template <class D>
Exit run_precompile(D& d, const AddressOf<D>& address, const BytesOf<D>& input) {
    const auto number = d.to_nat(d.word_of_address(address));
    if (d.branch(number == 1_n)) return ecrecover(d, input);
    if (d.branch(number == 2_n)) return hash_sha256(d, input);
    if (d.branch(number == 3_n)) return hash_ripemd160(d, input);
    if (d.branch(number == 4_n)) return identity(d, input);
    if (d.branch(number == 5_n)) return modexp(d, input);
    if (d.branch(number == 6_n)) return alt_bn128_add(d, input);
    if (d.branch(number == 7_n)) return alt_bn128_mul(d, input);
    if (d.branch(number == 8_n)) return alt_bn128_pairing_check(d, input);
    if (d.branch(number == 9_n)) return blake2_compress(d, input);
    if (d.branch(number == 10_n)) return point_evaluation(d, input);
    if (d.branch(number == 11_n)) return bls12_g1_add(d, input);
    if (d.branch(number == 12_n)) return bls12_g1_msm(d, input);
    if (d.branch(number == 13_n)) return bls12_g2_add(d, input);
    if (d.branch(number == 14_n)) return bls12_g2_msm(d, input);
    if (d.branch(number == 15_n)) return bls12_pairing(d, input);
    if (d.branch(number == 16_n)) return bls12_map_fp_to_g1(d, input);
    if (d.branch(number == 17_n)) return bls12_map_fp2_to_g2(d, input);
    return p256verify(d, input);
}

}  // namespace assay::generated
