// anvil keeps a leaf for a slot that holds zero and for an empty account, where Ethereum has none.
// Its state roots then differ from the true ones, though no value does.
#pragma once

#include "chain/trie/node_set.hpp"
#include "evm/state.hpp"

namespace assay::chain {

/// Whether the root `after` is of the state that a block left, but for such leaves. The nodes must
/// reach, from both roots, each place that the state names.
bool differs_only_by_empty_leaves(const evm::State& executed, const Hash& before, const Hash& after,
                                  const NodeSet& nodes);

}  // namespace assay::chain
