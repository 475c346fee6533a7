// From a block that verified to the rows of each dataset.
#pragma once

#include <span>
#include <vector>

#include "chain/replay/observer.hpp"
#include "hooks/datasets/rows.hpp"
#include "hooks/shadow.hpp"

namespace assay::hooks {

/// One table for each query. The EVM is a spare one. With overrides, the rows come from a shadow of
/// each transaction, and the block needs its history and no traces.
std::vector<Table> extract(evm::Evm& evm, const chain::VerifiedBlock& block,
                           std::span<const Trace> traces, const Overrides& overrides,
                           std::span<const Query* const> queries);

}  // namespace assay::hooks
