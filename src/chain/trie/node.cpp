#include "chain/trie/node.hpp"

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/rlp.hpp"

namespace assay::chain {
namespace {

constexpr uint8_t empty_string = 0x80;
constexpr uint8_t empty_list = 0xc0;
// The first nibble of a packed path.
constexpr uint8_t odd_flag = 0x10;
constexpr uint8_t leaf_flag = 0x20;

void require(bool condition) {
    if (!condition) throw InputError("a trie node is malformed");
}

/// Appends the "hex prefix" form of a path, as an RLP string.
void encode_path(Bytes& out, Nibbles path, bool is_leaf) {
    uint8_t first = is_leaf ? leaf_flag : 0;
    if (is_leaf) path = path.first(path.size() - 1);
    if (path.size() % 2 == 1) {
        first += odd_flag + path[0];
        path = path.subspan(1);
    }
    const size_t size = 1 + (path.size() / 2);
    const auto pack = [&](std::span<uint8_t> packed) {
        packed[0] = first;
        for (size_t i = 1; i < size; ++i) packed[i] = (path[(2 * i) - 2] * 16) + path[(2 * i) - 1];
        rlp::encode(out, packed.first(size));
    };
    // Ethereum's own keys are at most a hash long, and need no allocation.
    if (NodeReference buffer; size <= buffer.size()) {
        pack(buffer);
    } else {
        Bytes large(size);
        pack(large);
    }
}

TrieLink decode_link(const rlp::Item& item) {
    if (item.is_list) {
        require(item.encoded.size() < Hash::size());
    } else {
        if (item.payload.empty()) return {};
        require(item.payload.size() == Hash::size());
    }
    return {.reference = item.encoded.data()};
}

}  // namespace

ByteView TrieLink::reference_bytes() const {
    return {reference, 1 + (is_hashed() ? Hash::size() : *reference - empty_list)};
}

TrieLink NodeArena::make(Nibbles path, ByteView value, size_t children) {
    TrieLink* links = children == 0 ? nullptr : memory_.allocate_object<TrieLink>(children);
    std::uninitialized_value_construct_n(links, children);
    return {.node = memory_.new_object<TrieNode>(path, value, std::span{links, children})};
}

TrieLink NodeArena::leaf(Nibbles path, ByteView value) { return make(path, value, 0); }

TrieLink NodeArena::branch() { return make({}, {}, branch_width); }

TrieLink NodeArena::extension(Nibbles path, TrieLink child) {
    const TrieLink link = make(path, {}, 1);
    link.node->children[0] = child;
    return link;
}

std::span<uint8_t> NodeArena::bytes(size_t size) {
    return {memory_.allocate_object<uint8_t>(size), size};
}

ByteView NodeArena::join(ByteView first, ByteView second) {
    const std::span<uint8_t> joined = bytes(first.size() + second.size());
    std::ranges::copy(second, std::ranges::copy(first, joined.begin()).out);
    return joined;
}

TrieNode* NodeArena::decode(ByteView encoded) {
    rlp::Reader reader = rlp::read_list(encoded);
    const rlp::Item first = reader.item();
    const rlp::Item second = reader.item();
    if (!reader.empty()) {
        TrieNode* node = branch().node;
        node->children[0] = decode_link(first);
        node->children[1] = decode_link(second);
        for (size_t i = 2; i < terminator; ++i) node->children[i] = decode_link(reader.item());
        if (const ByteView value = reader.bytes(); !value.empty()) {
            node->children[terminator] = leaf({}, value);
        }
        reader.finish();
        return node;
    }

    const ByteView packed = first.payload;
    require(!first.is_list && !packed.empty() && packed[0] < 2 * leaf_flag);
    const std::span<uint8_t> nibbles = bytes((2 * packed.size()) + 1);
    for (size_t i = 0; i < packed.size(); ++i) {
        nibbles[2 * i] = packed[i] / 16;
        nibbles[(2 * i) + 1] = packed[i] % 16;
    }
    nibbles.back() = terminator;
    const Nibbles path = nibbles.subspan((packed[0] & odd_flag) != 0 ? 1 : 2);
    if ((packed[0] & leaf_flag) != 0) {
        require(!second.is_list && !second.payload.empty());
        return leaf(path, second.payload).node;
    }
    const TrieLink child = decode_link(second);
    require(path.size() > 1 && !child.empty());
    return extension(path.first(path.size() - 1), child).node;
}

void encode_node(Bytes& out, const TrieNode& node) {
    const size_t start = rlp::begin_list(out);
    if (node.is_branch()) {
        for (const TrieLink& child : node.children.first(terminator)) {
            if (child.empty()) {
                out.push_back(empty_string);
            } else {
                append(out, child.reference_bytes());
            }
        }
        const TrieNode* own = node.children[terminator].node;
        rlp::encode(out, own == nullptr ? ByteView{} : own->value);
    } else if (node.is_leaf()) {
        encode_path(out, node.path, true);
        rlp::encode(out, node.value);
    } else {
        encode_path(out, node.path, false);
        append(out, node.children[0].reference_bytes());
    }
    rlp::end_list(out, start);
}

}  // namespace assay::chain
