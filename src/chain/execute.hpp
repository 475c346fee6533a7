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

/// Runs a block, whose senders are recovered, on the EVM's state. The EVM keeps the receipts.
/// Returns why the block is invalid, if it is.
[[nodiscard]] std::optional<std::string> execute_block(
    evm::Evm& evm, const Block& block, const Schedule& schedule,
    const std::function<void()>& after_transaction = {});

}  // namespace assay::chain
