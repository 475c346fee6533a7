// The Merkle Patricia trie (Yellow Paper, appendix D), whole or in part.
//
// A trie can start from a root hash and some of the nodes under it, which are decoded when a key
// first leads to them. Changed nodes are hashed when the root is asked for, one level at a time,
// so that Keccak has several inputs to work on at once.
#pragma once

#include <memory_resource>
#include <span>
#include <stdexcept>

#include "base/bytes.hpp"
#include "chain/trie/node.hpp"

namespace assay::chain {

class NodeSet;

/// A key leads to a node that is known by its hash only.
class MissingNode : public std::runtime_error {
public:
    explicit MissingNode(const Hash& hash);
};

Hash empty_trie_root();

class Trie {
public:
    Trie() = default;
    /// The nodes must outlive the trie.
    Trie(const Hash& root, const NodeSet& nodes);

    // These throw MissingNode, or InputError if a node that they reach is malformed.
    /// Empty if the key is absent.
    ByteView get(ByteView key);
    /// An empty value deletes the key. Delete last, since that may need a node beside the path.
    void put(ByteView key, ByteView value);

    Hash root();
    /// Does the hashing for `root` on many tries together, which is faster than one by one.
    static void hash_all(std::span<Trie* const> tries);

private:
    Nibbles path_of(ByteView key);
    TrieNode& open(TrieLink& link);
    bool try_open(TrieLink& link);
    void insert(TrieLink& link, Nibbles path, ByteView value);
    bool erase(TrieLink& link, Nibbles path);
    TrieLink prefixed(Nibbles prefix, TrieLink child);

    std::pmr::monotonic_buffer_resource memory_;
    NodeArena arena_{memory_};
    const NodeSet* nodes_ = nullptr;
    TrieLink root_;
};

}  // namespace assay::chain
