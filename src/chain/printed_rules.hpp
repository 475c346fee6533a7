// Functions of the specification that the Evm does not offer itself. They are printed as templates
// over the whole machine, so they are compiled once, behind this header.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "chain/block.hpp"
#include "chain/schedule.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Which limit a block breaks, if any: on its size, its extra data, or its ommers' count and age.
std::optional<std::string> find_broken_limit(evm::Evm& evm, const Block& block,
                                             const Schedule& schedule);

Word next_difficulty(evm::Evm& evm, const evm::Rules& rules, const evm::Header& parent,
                     Natural timestamp);
Word next_base_fee(evm::Evm& evm, const evm::Rules& parent_rules, const evm::Header& parent);
Natural next_excess_blob_gas(evm::Evm& evm, const evm::Rules& rules, const evm::Header& parent);
Word blob_gas_price(evm::Evm& evm, const evm::Rules& rules, Natural excess_blob_gas);

struct TransactionCosts {
    uint64_t intrinsic_gas = 0;
    uint64_t floor_gas = 0;
    uint64_t blob_gas = 0;
};

TransactionCosts costs_of(evm::Evm& evm, const evm::Rules& rules,
                          const evm::Transaction& transaction);
/// The checks that need no state and no block.
evm::Exit validate_transaction(evm::Evm& evm, const evm::Rules& rules, const Word& chain_id,
                               const evm::Transaction& transaction);
Address created_address(evm::Evm& evm, const evm::Transaction& transaction);

/// Warms and touches the accounts that a transaction would, for a bare message that comes next.
void warm_up(evm::Evm& evm, const evm::Message& message);

struct OmmerReward {
    Address coinbase;
    /// How many blocks it lies behind, at most `oldest_rewarded_ommer`.
    uint64_t age = 0;
};

inline constexpr uint64_t oldest_rewarded_ommer = 8;

/// Pays the reward of the EVM's rules, whether or not they are those of proof of work.
void pay_rewards(evm::Evm& evm, std::span<const OmmerReward> ommers);

}  // namespace assay::chain
