#include "chain/trie/sorted_root.hpp"

#include <algorithm>

#include "chain/trie/trie.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

constexpr int above_the_root = -1;

}  // namespace

NodeReference SortedRoot::reference_to(const TrieNode& node) {
    encoded_.clear();
    encode_node(encoded_, node);
    NodeReference reference{hash_reference_tag};
    if (encoded_.size() < Hash::size()) {
        std::ranges::copy(encoded_, reference.begin());
    } else {
        std::ranges::copy(crypto::keccak256(encoded_), &reference[1]);
    }
    return reference;
}

NodeReference SortedRoot::close_below(int depth) {
    const auto below_parent = [&] {
        return Nibbles(last_path_)
            .subspan(1 + (open_.empty() ? depth : std::max(depth, open_.back().depth)));
    };
    NodeReference reference = reference_to({.path = below_parent(), .value = last_value_});
    while (!open_.empty() && open_.back().depth > depth) {
        Branch& branch = open_.back();
        branch.children[last_path_[branch.depth]] = reference;
        std::array<TrieLink, branch_width> links{};
        for (size_t i = 0; i < terminator; ++i) {
            if (branch.children[i][0] != 0) links[i].reference = branch.children[i].data();
        }
        reference = reference_to({.children = links});
        const size_t rest = last_path_.size() - branch.depth;
        open_.pop_back();
        if (const Nibbles path = below_parent(); path.size() > rest) {
            TrieLink child{.reference = reference.data()};
            reference =
                reference_to({.path = path.first(path.size() - rest), .children = {&child, 1}});
        }
    }
    return reference;
}

void SortedRoot::add(const Hash& key, ByteView value) {
    Path path;
    for (size_t i = 0; i < Hash::size(); ++i) {
        path[2 * i] = key[i] / 16;
        path[(2 * i) + 1] = key[i] % 16;
    }
    path.back() = terminator;
    if (!last_value_.empty()) {
        const auto depth =
            static_cast<int>(std::ranges::mismatch(path, last_path_).in1 - path.begin());
        const NodeReference closed = close_below(depth);
        if (open_.empty() || open_.back().depth != depth) open_.push_back({depth});
        open_.back().children[last_path_[depth]] = closed;
    }
    last_path_ = path;
    last_value_.assign(value.begin(), value.end());
}

Hash SortedRoot::take_root() {
    if (last_value_.empty()) return empty_trie_root();
    // A root is never short, since it holds or leads to a whole key.
    const NodeReference root = close_below(above_the_root);
    last_value_.clear();
    return TrieLink{.reference = root.data()}.hash();
}

}  // namespace assay::chain
