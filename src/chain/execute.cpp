#include "chain/execute.hpp"

#include <fmt/format.h>

#include <vector>

namespace assay::chain {

void begin_block(evm::Evm& evm, const Block& block, const Schedule& schedule) {
    const Header& header = block.header;
    evm.set_rules(schedule.fork_of(header).rules);
    const bool is_dao_block = schedule.dao_block == header.number.value;
    evm.begin_block(schedule.chain_id_of(block), header, is_dao_block);
}

std::optional<std::string> execute_block(evm::Evm& evm, const Block& block,
                                         const Schedule& schedule,
                                         const std::function<void()>& after_transaction) {
    using evm::Exit;
    begin_block(evm, block, schedule);
    std::vector<const evm::Transaction*> transactions;
    transactions.reserve(block.transactions.size());
    for (const Transaction& transaction : block.transactions) transactions.push_back(&transaction);
    if (const auto rejection = evm.process_transactions(transactions, after_transaction)) {
        return fmt::format("transaction {} is invalid: {}", rejection->index,
                           name_of(rejection->reason));
    }
    const std::vector<evm::Header> ommers(block.ommers.begin(), block.ommers.end());
    const Exit exit = evm.end_block(schedule.deposit_contract, ommers, block.withdrawals);
    if (exit != Exit::none) return fmt::format("the block is invalid: {}", name_of(exit));
    return std::nullopt;
}

}  // namespace assay::chain
