// The nodes of a trie, and their RLP.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

#include "base/bytes.hpp"

namespace assay::chain {

/// Half-bytes, one to a byte. A whole key ends with `terminator`, so no key is a prefix of another,
/// and a branch's own value is a leaf in its last place.
using Nibbles = std::span<const uint8_t>;
inline constexpr uint8_t terminator = 16;
inline constexpr size_t branch_width = 17;

/// The RLP by which a parent names a child: its hash, or the child itself if that is shorter.
using NodeReference = std::array<uint8_t, 1 + Hash::size()>;
inline constexpr uint8_t hash_reference_tag = 0xa0;

struct TrieNode;

struct TrieLink {
    /// Null until the node is decoded.
    TrieNode* node = nullptr;
    /// Null while the node has changed since it was hashed.
    const uint8_t* reference = nullptr;

    [[nodiscard]] bool empty() const { return node == nullptr && reference == nullptr; }
    [[nodiscard]] bool is_changed() const { return node != nullptr && reference == nullptr; }
    [[nodiscard]] bool is_hashed() const { return *reference == hash_reference_tag; }
    [[nodiscard]] Hash hash() const { return from_view<Hash>({reference + 1, Hash::size()}); }
    [[nodiscard]] ByteView reference_bytes() const;
};

/// A leaf has no children, an extension has one, and a branch has `branch_width` and no path.
struct TrieNode {
    Nibbles path;
    ByteView value;
    std::span<TrieLink> children;
    NodeReference reference;

    [[nodiscard]] bool is_leaf() const { return children.empty(); }
    [[nodiscard]] bool is_branch() const { return children.size() == branch_width; }
};

/// Makes nodes that last as long as the memory does.
class NodeArena {
public:
    explicit NodeArena(std::pmr::monotonic_buffer_resource& memory) : memory_(&memory) {}

    TrieLink leaf(Nibbles path, ByteView value);
    TrieLink extension(Nibbles path, TrieLink child);
    TrieLink branch();
    /// The node points into the RLP. Throws InputError if that is not a node.
    TrieNode* decode(ByteView encoded);

    std::span<uint8_t> bytes(size_t size);
    ByteView join(ByteView first, ByteView second = {});

private:
    TrieLink make(Nibbles path, ByteView value, size_t children);

    std::pmr::polymorphic_allocator<> memory_;
};

/// Appends the RLP of a node whose children have references.
void encode_node(Bytes& out, const TrieNode& node);

}  // namespace assay::chain
