#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>

#include "base/bytes.hpp"
#include "chain/byte_strings.hpp"

namespace assay::chain {

/// The RLP of trie nodes, found by its hash.
class NodeSet {
public:
    NodeSet() = default;
    explicit NodeSet(ByteStrings nodes);

    [[nodiscard]] std::optional<ByteView> find(const Hash& hash) const;

private:
    ByteStrings nodes_;
    absl::flat_hash_map<Hash, size_t> places_;
};

}  // namespace assay::chain
