#include "chain/execute.hpp"

#include <fmt/format.h>

#include <vector>

namespace assay::chain {

std::optional<std::string> execute_block(evm::Evm& evm, const Block& block,
                                         const Schedule& schedule,
                                         const std::function<void()>& after_transaction) {
    using evm::Exit;
    const Header& header = block.header;
    evm.set_rules(schedule.fork_of(header).rules);
    const bool is_dao_block = schedule.dao_block == header.number.value;
    evm.begin_block(schedule.chain_id_of(block), header, is_dao_block);
    for (size_t i = 0; i < block.transactions.size(); ++i) {
        if (const Exit exit = evm.process_transaction(block.transactions[i]); exit != Exit::none) {
            return fmt::format("transaction {} is invalid: {}", i, name_of(exit));
        }
        if (after_transaction) after_transaction();
    }
    const std::vector<evm::Header> ommers(block.ommers.begin(), block.ommers.end());
    const Exit exit = evm.end_block(schedule.deposit_contract, ommers, block.withdrawals);
    if (exit != Exit::none) return fmt::format("the block is invalid: {}", name_of(exit));
    return std::nullopt;
}

}  // namespace assay::chain
