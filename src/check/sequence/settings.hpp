#pragma once

#include <array>

#include "symbolic/state.hpp"

namespace assay::check {

inline constexpr size_t setting_count = 9;
/// The first settings are the time and the block number, which change with every move.
inline constexpr size_t clock_count = 2;

/// What cheatcodes can set outside the accounts, and lasts into the next transaction.
inline std::array<term::Term*, setting_count> settings_in(symbolic::Machine& machine) {
    symbolic::BlockEnvironment& block = machine.block;
    return {&block.timestamp, &block.number,        &block.chain_id,
            &block.coinbase,  &block.difficulty,    &block.prev_randao,
            &block.base_fee,  &block.blob_base_fee, &machine.transaction.gas_price};
}

}  // namespace assay::check
