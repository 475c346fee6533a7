#pragma once

#include <functional>
#include <optional>
#include <string>

#include "chain/block.hpp"
#include "chain/schedule.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Sets the rules, and makes the changes that come before the transactions.
void begin_block(evm::Evm& evm, const Block& block, const Schedule& schedule);

// These return why the block is invalid, if it is.
[[nodiscard]] std::optional<std::string> run_transactions(evm::Evm& evm, const Block& block,
                                                          const std::function<void()>& after_each);
/// Makes the changes that come after the transactions.
[[nodiscard]] std::optional<std::string> end_block(evm::Evm& evm, const Block& block,
                                                   const Schedule& schedule);

/// All three, for a block whose senders are recovered. The EVM keeps the receipts.
[[nodiscard]] std::optional<std::string> execute_block(
    evm::Evm& evm, const Block& block, const Schedule& schedule,
    const std::function<void()>& after_transaction = {});

}  // namespace assay::chain
