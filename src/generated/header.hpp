// Printed from spec/Evm/Header.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"
#include "generated/validation.hpp"

namespace assay::generated {

inline constexpr Natural min_gas_limit = 5000_n;

inline constexpr Natural max_gas_limit = 9223372036854775807_n;

inline constexpr Natural max_extra_data_size = 32_n;

inline constexpr Natural elasticity = 2_n;

inline constexpr Word initial_base_fee = 0x3b9aca00_w;

inline constexpr Word min_difficulty = 0x20000_w;

inline constexpr Natural blob_base_cost = 8192_n;

/// EELS: `vm/gas.py`, `calculate_blob_gas_price`.
template <class D>
WordOf<D> blob_gas_price(D& d, const Rules& rules, NatOf<D> excess_blob_gas) {
    return d.taylor_exponential(excess_blob_gas, rules.blob_fee_update_fraction);
}

/// EELS: `vm/gas.py`, `calculate_excess_blob_gas`.
template <class D>
NatOf<D> next_excess_blob_gas(D& d, const Rules& rules, const Header& parent) {
    const auto total = parent.excess_blob_gas + parent.blob_gas_used;
    const auto target = gas::per_blob * rules.target_blobs;
    const auto ratio = d.word_of_nat(gas::per_blob / blob_base_cost);
    const auto price = blob_gas_price(d, rules, parent.excess_blob_gas);
    const auto is_below_reserve =
        !d.mul_overflows(ratio, price) && d.ult(d.mul(ratio, price), parent.base_fee);
    const auto scaled_use =
        parent.blob_gas_used * (rules.max_blobs - rules.target_blobs) / rules.max_blobs;
    return d.select(total < target, 0_n,
        d.select(rules.blob_reserve_price && is_below_reserve, parent.excess_blob_gas + scaled_use,
            total - target));
}

/// EELS: `fork.py`, `calculate_base_fee_per_gas`.
template <class D>
WordOf<D> next_base_fee(D& d, const Rules& parent_rules, const Header& parent) {
    const auto target = parent.gas_limit / elasticity;
    const auto distance = max(parent.gas_used, target) - min(parent.gas_used, target);
    const auto change =
        d.udiv(d.udiv(d.mul(parent.base_fee, d.word_of_nat(distance)), d.word_of_nat(target)),
            d.word(8_w));
    if (!parent_rules.base_fee) {
        return d.word(initial_base_fee);
    }
    return d.select(parent.gas_used <= target, d.sub(parent.base_fee, change),
        d.add(parent.base_fee, d.select(d.eq(change, d.word(0_w)), d.word(1_w), change)));
}

/// EELS: `gray_glacier/fork.py` and its forerunners, `calculate_block_difficulty`.
template <class D>
WordOf<D> next_difficulty(D& d, const Rules& rules, const Header& parent, NatOf<D> timestamp) {
    const auto elapsed = timestamp - parent.timestamp;
    const auto rise =
        d.select(rules.difficulty_rule == DifficultyRule::eip100 && parent.has_ommers, 2_n, 1_n);
    const auto interval = d.select(rules.difficulty_rule == DifficultyRule::eip100, 9_n, 10_n);
    const auto fall =
        d.select(rules.difficulty_rule == DifficultyRule::frontier,
            d.select(elapsed < 13_n, 0_n, 2_n), min(elapsed / interval, rise + 99_n));
    const auto unit = d.udiv(parent.difficulty, d.word(2048_w));
    const auto adjusted =
        d.sub(d.add(parent.difficulty, d.mul(unit, d.word_of_nat(rise))),
            d.mul(unit, d.word_of_nat(fall)));
    const auto period = (parent.number + 1_n - rules.bomb_delay) / 100000_n;
    const auto bomb =
        d.select(period < 2_n, d.word(0_w), d.shl(d.word(1_w), d.word_of_nat(period - 2_n)));
    return d.select(d.ult(d.add(adjusted, bomb), d.word(min_difficulty)), d.word(min_difficulty),
        d.add(adjusted, bomb));
}

/// EELS: `fork.py`, `check_gas_limit`.
template <class D>
BoolOf<D> is_valid_gas_limit(D& /*d*/, NatOf<D> limit, NatOf<D> parent_limit) {
    const auto distance = max(limit, parent_limit) - min(limit, parent_limit);
    return distance < parent_limit / 1024_n && min_gas_limit <= limit && limit <= max_gas_limit;
}

/// The parent hash, the roots and an Ethash seal are not checked here.
template <class D>
Exit validate_header(D& d, const Rules& rules, const Rules& parent_rules, const Header& header,
    const Header& parent) {
    if (d.branch(!(header.number == parent.number + 1_n))) return Exit::invalid_number;
    if (d.branch(!(parent.timestamp < header.timestamp))) return Exit::invalid_timestamp;
    if (d.branch(!(d.length(header.extra_data) <= max_extra_data_size))) {
        return Exit::extra_data_too_long;
    }
    if (d.branch(!(header.gas_used <= header.gas_limit))) return Exit::gas_used_above_limit;
    const auto scale = d.select(rules.base_fee && !parent_rules.base_fee, elasticity, 1_n);
    if (d.branch(!is_valid_gas_limit(d, header.gas_limit, scale * parent.gas_limit))) {
        return Exit::invalid_gas_limit;
    }
    if (rules.base_fee) {
        if (d.branch(!d.eq(header.base_fee, next_base_fee(d, parent_rules, parent)))) {
            return Exit::invalid_base_fee;
        }
    }
    if (rules.blobs) {
        if (d.branch(!(header.excess_blob_gas == next_excess_blob_gas(d, rules, parent)))) {
            return Exit::invalid_excess_blob_gas;
        }
    }
    if (rules.proof_of_stake) {
        if (d.branch(!d.eq(header.difficulty, d.word(0_w)))) return Exit::invalid_difficulty;
        if (d.branch(!(header.nonce == 0_n))) return Exit::invalid_seal;
        if (d.branch(!!header.has_ommers)) return Exit::unexpected_ommers;
        return Exit::none;
    }
    if (d.branch(!d.eq(header.difficulty, next_difficulty(d, rules, parent, header.timestamp)))) {
        return Exit::invalid_difficulty;
    }
    return Exit::none;
}

}  // namespace assay::generated
