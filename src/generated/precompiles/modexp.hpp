// Printed from spec/Evm/Precompiles/Modexp.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"

namespace assay::generated {

namespace precompile {
inline constexpr Natural max_modexp_size = 1024_n;
}  // namespace precompile

/// The work of one multiplication of numbers `size` bytes long. EELS: `complexity`.
template <class D>
NatOf<D> modexp_complexity(D& d, ModexpPricing pricing, NatOf<D> size) {
    const auto limbs = (size + 7_n) / 8_n;
    if (pricing == ModexpPricing::eip7883) {
        return d.select(size <= 32_n, 16_n, 2_n * limbs * limbs);
    }
    if (pricing == ModexpPricing::eip2565) {
        return limbs * limbs;
    }
    return d.select(size <= 64_n, size * size,
        d.select(size <= 1024_n, size * size / 4_n + 96_n * size - 3072_n,
            size * size / 16_n + 480_n * size - 199680_n));
}

/// `head` is the number in the first 32 bytes of the exponent. EELS: `iterations`.
template <class D>
NatOf<D> modexp_iterations(D& d, ModexpPricing pricing, NatOf<D> exponent_size,
    const WordOf<D>& head) {
    const auto per_byte = d.select(pricing == ModexpPricing::eip7883, 16_n, 8_n);
    return max(1_n, per_byte * (exponent_size - 32_n) + (d.bit_length(head) - 1_n));
}

/// EELS: `gas_cost`.
template <class D>
NatOf<D> modexp_cost(D& d, ModexpPricing pricing, NatOf<D> size, NatOf<D> exponent_size,
    const WordOf<D>& head) {
    const auto work =
        modexp_complexity(d, pricing, size) * modexp_iterations(d, pricing, exponent_size, head);
    if (pricing == ModexpPricing::eip7883) {
        return max(500_n, work);
    }
    if (pricing == ModexpPricing::eip2565) {
        return max(200_n, work / 3_n);
    }
    return work / 20_n;
}

template <class D>
Exit modexp(D& d, const BytesOf<D>& input) {
    const auto& rules = d.get_rules();
    const auto base_size = d.to_nat(d.word_at(input, d.word(0_w)));
    const auto exponent_size = d.to_nat(d.word_at(input, d.word(32_w)));
    const auto modulus_size = d.to_nat(d.word_at(input, d.word(64_w)));
    const auto size = max(base_size, modulus_size);
    if (rules.limits_modexp) {
        if (d.branch(!(max(size, exponent_size) <= precompile::max_modexp_size))) {
            return Exit::precompile_failure;
        }
    }
    const auto exponent_start = 96_n + base_size;
    const auto first_word = d.word_at(d.slice(input, exponent_start, 32_n), d.word(0_w));
    const auto head = d.lshr(first_word, d.word_of_nat(8_n * (32_n - min(32_n, exponent_size))));
    ASSAY_TRY(d.charge(modexp_cost(d, rules.modexp_pricing, size, exponent_size, head)));
    if (d.branch(modulus_size != 0_n)) {
        const auto base = d.slice(input, 96_n, base_size);
        const auto exponent = d.slice(input, exponent_start, exponent_size);
        const auto modulus = d.slice(input, exponent_start + exponent_size, modulus_size);
        const auto power = d.modular_power(base, exponent, modulus);
        d.set_output(power);
    }
    return Exit::none;
}

}  // namespace assay::generated
