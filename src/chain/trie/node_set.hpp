#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "chain/byte_strings.hpp"
#include "evm/table.hpp"

namespace assay::chain {

/// The RLP of trie nodes, found by its hash.
class NodeSet {
public:
    NodeSet() = default;
    explicit NodeSet(ByteStrings nodes);

    [[nodiscard]] std::optional<ByteView> find(const Hash& hash) const;
    [[nodiscard]] const ByteStrings& all() const { return nodes_; }

private:
    ByteStrings nodes_;
    /// Each has the index of its node.
    evm::Table<Hash> hashes_;
};

}  // namespace assay::chain
