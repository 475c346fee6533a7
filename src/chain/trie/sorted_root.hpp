#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/bytes.hpp"
#include "chain/trie/node.hpp"

namespace assay::chain {

/// The root of a trie whose keys are hashes and come in rising order. It holds only the branches
/// above the last key, so a trie of any size takes a few kilobytes.
class SortedRoot {
public:
    /// The value is not empty.
    void add(const Hash& key, ByteView value);
    /// Leaves it empty.
    Hash take_root();

private:
    using Path = std::array<uint8_t, (2 * Hash::size()) + 1>;

    struct Branch {
        /// Which nibble of a key chooses the child.
        int depth = 0;
        /// One that starts with zero is absent.
        std::array<NodeReference, terminator> children{};
    };

    /// Closes all that lies below `depth` on the last key's path.
    NodeReference close_below(int depth);
    NodeReference reference_to(const TrieNode& node);

    Path last_path_{};
    Bytes last_value_;
    std::vector<Branch> open_;
    Bytes encoded_;
};

}  // namespace assay::chain
