#include "chain/trie/node_set.hpp"

#include <utility>
#include <vector>

namespace assay::chain {

NodeSet::NodeSet(ByteStrings nodes) : nodes_(std::move(nodes)) {
    const std::vector<Hash> hashes = nodes_.hashes();
    places_.reserve(hashes.size());
    for (size_t i = 0; i < hashes.size(); ++i) places_.emplace(hashes[i], i);
}

std::optional<ByteView> NodeSet::find(const Hash& hash) const {
    const auto found = places_.find(hash);
    if (found == places_.end()) return std::nullopt;
    return nodes_[found->second];
}

}  // namespace assay::chain
