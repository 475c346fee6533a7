#include "chain/trie/node_set.hpp"

#include <utility>

namespace assay::chain {

NodeSet::NodeSet(ByteStrings nodes) : nodes_(std::move(nodes)) {
    for (const Hash& hash : nodes_.hashes()) hashes_.add(evm::table_hash(to_word(hash)), hash);
}

std::optional<ByteView> NodeSet::find(const Hash& hash) const {
    const evm::Index found = hashes_.find(evm::table_hash(to_word(hash)),
                                          [&](const Hash& entry) { return entry == hash; });
    if (found == evm::no_index) return std::nullopt;
    return nodes_[found];
}

}  // namespace assay::chain
