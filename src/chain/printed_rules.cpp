#include "chain/printed_rules.hpp"

#include <utility>
#include <vector>

#include "chain/encoding.hpp"
#include "evm/machine.hpp"
#include "generated/block.hpp"
#include "generated/block_limits.hpp"
#include "generated/frames.hpp"
#include "generated/header.hpp"

namespace assay::chain {

std::optional<std::string> find_broken_limit(evm::Evm& evm, const Block& block,
                                             const Schedule& schedule) {
    evm::Machine& machine = evm.machine();
    const Header& header = block.header;
    if (const evm::Rules& rules = schedule.fork_of(header).rules; rules.limits_block_size) {
        Bytes encoded;
        encode(encoded, block);
        if (!generated::allows_block_size(machine, rules, Natural{encoded.size()})) {
            return "the block is larger than 8 MiB";
        }
    }
    if (schedule.dao_block &&
        !generated::allows_extra_data(machine, Natural{*schedule.dao_block}, header)) {
        return "the extra data lacks the mark of the DAO fork";
    }
    if (!generated::allows_ommer_count(machine, block.ommers)) return "there are too many ommers";
    for (const Header& ommer : block.ommers) {
        if (!generated::allows_ommer_age(machine, header, ommer)) {
            return "an ommer is too old or too young";
        }
    }
    return std::nullopt;
}

Word next_difficulty(evm::Evm& evm, const evm::Rules& rules, const evm::Header& parent,
                     Natural timestamp) {
    return generated::next_difficulty(evm.machine(), rules, parent, timestamp);
}

Word next_base_fee(evm::Evm& evm, const evm::Rules& parent_rules, const evm::Header& parent) {
    return generated::next_base_fee(evm.machine(), parent_rules, parent);
}

Natural next_excess_blob_gas(evm::Evm& evm, const evm::Rules& rules, const evm::Header& parent) {
    return generated::next_excess_blob_gas(evm.machine(), rules, parent);
}

Word blob_gas_price(evm::Evm& evm, const evm::Rules& rules, Natural excess_blob_gas) {
    return generated::blob_gas_price(evm.machine(), rules, excess_blob_gas);
}

TransactionCosts costs_of(evm::Evm& evm, const evm::Rules& rules,
                          const evm::Transaction& transaction) {
    evm::Machine& machine = evm.machine();
    const Natural zeros = evm::Machine::count_zeros(transaction.data);
    return {generated::intrinsic_cost(machine, rules, transaction, zeros).value,
            generated::floor_cost(machine, rules, transaction, zeros).value,
            generated::blob_gas_of(machine, transaction).value};
}

evm::Exit validate_transaction(evm::Evm& evm, const evm::Rules& rules, const Word& chain_id,
                               const evm::Transaction& transaction) {
    const TransactionCosts costs = costs_of(evm, rules, transaction);
    const Natural least_gas{std::max(costs.intrinsic_gas, costs.floor_gas)};
    return generated::validate_transaction(evm.machine(), rules, chain_id, transaction, least_gas);
}

Address created_address(evm::Evm& evm, const evm::Transaction& transaction) {
    return generated::create_address(evm.machine(), transaction.sender, transaction.nonce);
}

void warm_up(evm::Evm& evm, const evm::Message& message) {
    generated::warm_up(evm.machine(), {.sender = message.caller});
    // Or else sending nothing would leave an empty account behind.
    evm.machine().touch(message.caller);
    if (!generated::is_create(evm.machine(), message.kind)) {
        generated::access_account(evm.machine(), message.target);
    }
}

void pay_rewards(evm::Evm& evm, std::span<const OmmerReward> ommers) {
    std::vector<evm::Header> headers;
    for (const auto& [coinbase, age] : ommers) {
        headers.push_back({.coinbase = coinbase, .number = Natural{oldest_rewarded_ommer - age}});
    }
    // Only ages matter, and the block's own number may be less than one of them.
    Word& number = evm.machine().edit_block().number;
    const Word true_number = std::exchange(number, oldest_rewarded_ommer);
    generated::pay_rewards(evm.machine(), headers);
    number = true_number;
}

}  // namespace assay::chain
