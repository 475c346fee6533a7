// `eth_getProof`, as a source of trie nodes. Nothing else in its answers is believed.
#pragma once

#include <map>
#include <set>

#include "chain/byte_strings.hpp"
#include "chain/rpc/node.hpp"

namespace assay::chain {

/// Accounts, each with some of its slots.
using Places = std::map<Address, std::set<Word>>;

/// Adds the nodes that lead to the places in the state after the block.
void fetch_proofs(Node& node, const HashedHeader& block, const Places& places, ByteStrings& nodes);

/// A deletion can merge a node that lies off its path into the one above. Given the proofs of the
/// deleted keys from after the block, this adds each node that such a merged one could come from.
void add_unmerged_nodes(const ByteStrings& after, ByteStrings& nodes);

}  // namespace assay::chain
