// Makes the state before a block out of what `prestateTracer` says of each transaction.
#pragma once

#include <span>

#include "chain/rpc/node_state.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Offers `parent` what the traces show of it. There is one for each transaction, whose sender is
/// recovered.
void adopt_traces(evm::Evm& evm, const Block& block, const Schedule& schedule,
                  std::span<const evm::State> traces, NodeState& parent);

}  // namespace assay::chain
