#include "chain/trie/trie.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/hex.hpp"
#include "chain/byte_strings.hpp"
#include "chain/trie/node_set.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

/// Changed nodes, by their distance from the farthest changed node under them.
using Levels = std::vector<std::vector<TrieLink*>>;

size_t shared_length(Nibbles a, Nibbles b) { return std::ranges::mismatch(a, b).in1 - a.begin(); }

bool starts_with(Nibbles path, Nibbles prefix) {
    return shared_length(path, prefix) == prefix.size();
}

/// Returns the number of levels that the link and the changes under it fill.
size_t collect_changed(TrieLink& link, Levels& levels) {
    size_t level = 0;
    // A branch's own value is part of its encoding, not a node.
    const std::span<TrieLink> children = link.node->children;
    for (TrieLink& child : children.first(std::min<size_t>(children.size(), terminator))) {
        if (child.is_changed()) level = std::max(level, collect_changed(child, levels));
    }
    if (level == levels.size()) levels.emplace_back();
    levels[level].push_back(&link);
    return level + 1;
}

}  // namespace

MissingNode::MissingNode(const Hash& hash)
    : std::runtime_error("the trie node " + to_hex(hash) + " is missing") {}

Hash empty_trie_root() {
    return to_hash(0x56e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b421_w);
}

Trie::Trie(const Hash& root, const NodeSet& nodes) : nodes_(&nodes) {
    if (root == empty_trie_root()) return;
    root_.reference = arena_.join({&hash_reference_tag, 1}, root).data();
}

Nibbles Trie::path_of(ByteView key) {
    const std::span<uint8_t> path = arena_.bytes((2 * key.size()) + 1);
    for (size_t i = 0; i < key.size(); ++i) {
        path[2 * i] = key[i] / 16;
        path[(2 * i) + 1] = key[i] % 16;
    }
    path.back() = terminator;
    return path;
}

bool Trie::try_open(TrieLink& link) {
    if (link.node != nullptr) return true;
    const auto encoded = link.is_hashed() ? nodes_->find(link.hash()) : link.reference_bytes();
    if (encoded) link.node = arena_.decode(*encoded);
    return encoded.has_value();
}

TrieNode& Trie::open(TrieLink& link) {
    if (!try_open(link)) throw MissingNode(link.hash());
    return *link.node;
}

ByteView Trie::get(ByteView key) {
    Nibbles path = path_of(key);
    TrieLink* link = &root_;
    while (!link->empty()) {
        const TrieNode& node = open(*link);
        if (!starts_with(path, node.path)) break;
        if (node.is_leaf()) return node.value;
        link = &node.children[node.is_branch() ? path[0] : 0];
        path = path.subspan(node.is_branch() ? 1 : node.path.size());
    }
    return {};
}

void Trie::put(ByteView key, ByteView value) {
    if (value.empty()) {
        erase(root_, path_of(key));
    } else {
        insert(root_, path_of(key), arena_.join(value));
    }
}

void Trie::insert(TrieLink& link, Nibbles path, ByteView value) {
    if (link.empty()) {
        link = arena_.leaf(path, value);
        return;
    }
    TrieNode& node = open(link);
    link.reference = nullptr;
    const size_t shared = shared_length(path, node.path);
    if (node.is_branch()) {
        insert(node.children[path[0]], path.subspan(1), value);
    } else if (shared < node.path.size()) {
        const TrieLink fork = arena_.branch();
        TrieLink& old_side = fork.node->children[node.path[shared]];
        node.path = node.path.subspan(shared + 1);
        old_side = node.path.empty() && !node.is_leaf() ? node.children[0] : link;
        fork.node->children[path[shared]] = arena_.leaf(path.subspan(shared + 1), value);
        link = shared == 0 ? fork : arena_.extension(path.first(shared), fork);
    } else if (node.is_leaf()) {
        node.value = value;
    } else {
        insert(node.children[0], path.subspan(shared), value);
    }
}

/// Returns whether the key was there.
bool Trie::erase(TrieLink& link, Nibbles path) {
    if (link.empty()) return false;
    const TrieNode& node = open(link);
    if (!starts_with(path, node.path)) return false;
    if (node.is_leaf()) {
        link = {};
    } else if (node.is_branch()) {
        if (!erase(node.children[path[0]], path.subspan(1))) return false;
        link.reference = nullptr;
        const size_t vacant = std::ranges::count_if(node.children, &TrieLink::empty);
        if (vacant >= branch_width - 1) {
            uint8_t last = 0;
            while (last < terminator && node.children[last].empty()) ++last;
            link = prefixed({&last, 1}, node.children[last]);
        }
    } else {
        if (!erase(node.children[0], path.subspan(node.path.size()))) return false;
        link = prefixed(node.path, node.children[0]);
    }
    return true;
}

/// The node that stands for `child` when it is reached through `prefix` alone.
TrieLink Trie::prefixed(Nibbles prefix, TrieLink child) {
    if (child.empty()) return {};
    // Witnesses may leave out a sibling that is a branch, since only its hash is needed. Were it
    // anything else, the root would come out different from the true one.
    if (!try_open(child) || child.node->is_branch()) {
        return arena_.extension(arena_.join(prefix), child);
    }
    child.node->path = arena_.join(prefix, child.node->path);
    return {.node = child.node};
}

void Trie::hash_all(std::span<Trie* const> tries) {
    Levels levels;
    for (Trie* trie : tries) {
        if (trie->root_.is_changed()) collect_changed(trie->root_, levels);
    }
    ByteStrings encoded;
    for (const std::vector<TrieLink*>& level : levels) {
        encoded.clear();
        for (const TrieLink* link : level) {
            encoded.add([&](Bytes& out) { encode_node(out, *link->node); });
        }
        const std::vector<Hash> hashes = encoded.hashes();
        for (size_t i = 0; i < level.size(); ++i) {
            NodeReference& reference = level[i]->node->reference;
            if (encoded[i].size() < Hash::size()) {
                std::ranges::copy(encoded[i], reference.begin());
            } else {
                reference[0] = hash_reference_tag;
                std::ranges::copy(hashes[i], &reference[1]);
            }
            level[i]->reference = reference.data();
        }
    }
}

Hash Trie::root() {
    if (root_.empty()) return empty_trie_root();
    if (root_.is_changed()) hash_all(std::array{this});
    return root_.is_hashed() ? root_.hash() : crypto::keccak256(root_.reference_bytes());
}

}  // namespace assay::chain
