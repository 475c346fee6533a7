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

std::optional<std::string> run_transactions(evm::Evm& evm, const Block& block,
                                            const std::function<void()>& after_each) {
    std::vector<const evm::Transaction*> transactions;
    transactions.reserve(block.transactions.size());
    for (const Transaction& transaction : block.transactions) transactions.push_back(&transaction);
    const std::optional<evm::Rejection> rejection =
        evm.process_transactions(transactions, after_each);
    if (!rejection) return std::nullopt;
    return fmt::format("transaction {} is invalid: {}", rejection->index,
                       name_of(rejection->reason));
}

std::optional<std::string> end_block(evm::Evm& evm, const Block& block, const Schedule& schedule) {
    const std::vector<evm::Header> ommers(block.ommers.begin(), block.ommers.end());
    const evm::Exit exit = evm.end_block(schedule.deposit_contract, ommers, block.withdrawals);
    if (exit == evm::Exit::none) return std::nullopt;
    return fmt::format("the block is invalid: {}", name_of(exit));
}

std::optional<std::string> execute_block(evm::Evm& evm, const Block& block,
                                         const Schedule& schedule,
                                         const std::function<void()>& after_transaction) {
    begin_block(evm, block, schedule);
    if (auto fault = run_transactions(evm, block, after_transaction)) return fault;
    return end_block(evm, block, schedule);
}

}  // namespace assay::chain
