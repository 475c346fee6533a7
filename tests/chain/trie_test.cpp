#include "chain/trie/trie.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/rlp.hpp"
#include "chain/trie/node_set.hpp"
#include "chain/trie/sorted_root.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

using Contents = std::map<Bytes, Bytes>;

/// The Yellow Paper's definition, from sorted keys, with no regard for speed.
class Definition {
public:
    explicit Definition(const Contents& contents) {
        Entries entries;
        for (const auto& [key, value] : contents)
            entries.emplace_back(to_hex(key).substr(2), value);
        nodes.push_back(entries.empty() ? Bytes{0x80} : node(entries, 0));
        root = crypto::keccak256(nodes.back());
    }

    Hash root;
    /// Children come before their parents.
    std::vector<Bytes> nodes;

private:
    using Entries = std::vector<std::pair<std::string, Bytes>>;

    static Bytes packed(const std::string& path, int flag) {
        const bool odd = path.size() % 2 == 1;
        return parse_hex(std::to_string(flag + (odd ? 1 : 0)) + (odd ? "" : "0") + path);
    }

    void refer(Bytes& out, const Entries& entries, size_t depth) {
        if (entries.empty()) return rlp::encode(out, ByteView{});
        const Bytes child = node(entries, depth);
        if (child.size() < 32) return append(out, child);
        nodes.push_back(child);
        rlp::encode(out, crypto::keccak256(child));
    }

    Bytes node(const Entries& entries, size_t depth) {
        const auto& [first, value] = entries.front();
        const size_t shared =
            std::ranges::mismatch(first, entries.back().first).in1 - first.begin();
        Bytes out;
        const size_t start = rlp::begin_list(out);
        if (entries.size() == 1) {
            rlp::encode(out, packed(first.substr(depth), 2));
            rlp::encode(out, value);
        } else if (shared > depth) {
            rlp::encode(out, packed(first.substr(depth, shared - depth), 0));
            refer(out, entries, shared);
        } else {
            for (const char digit : std::string_view("0123456789abcdef")) {
                Entries below = entries;
                std::erase_if(below,
                              [&](const auto& entry) { return entry.first[depth] != digit; });
                refer(out, below, depth + 1);
            }
            rlp::encode(out, first.size() == depth ? value : Bytes{});
        }
        rlp::end_list(out, start);
        return out;
    }
};

NodeSet node_set(const std::vector<Bytes>& nodes) {
    ByteStrings strings;
    for (const Bytes& node : nodes) strings.add([&](Bytes& out) { append(out, node); });
    return NodeSet(std::move(strings));
}

/// Short keys from few digits, so that every shape of node arises, inlined ones too.
void change_at_random(Trie& trie, Contents& contents, std::mt19937& random) {
    for (int step = 0; step < 40; ++step) {
        Bytes key(random() % 4);
        for (uint8_t& byte : key) byte = random() & 0x11U;
        if (random() % 16 == 0) key.resize(70);
        const Bytes value(random() % 3 == 0 ? 0 : 1 + (random() % 40), random() % 256);
        trie.put(key, value);
        contents[key] = value;
        ASSERT_EQ(to_bytes(trie.get(key)), value);
        if (value.empty()) contents.erase(key);
    }
}

TEST(Trie, HasTheWellKnownRoots) {
    Trie trie;
    EXPECT_EQ(trie.root(), crypto::keccak256(Bytes{0x80}));
    trie.put(as_bytes("doe"), as_bytes("reindeer"));
    trie.put(as_bytes("dog"), as_bytes("puppy"));
    trie.put(as_bytes("dogglesworth"), as_bytes("cat"));
    EXPECT_EQ(to_hex(trie.root()),
              "0x8aad789dff2f538bca5d8ea56e8abe10f4c7ba3a5dea95fea4cd6e7c3a1168d3");
}

TEST(Trie, FollowsTheDefinitionThroughRandomChanges) {
    std::mt19937 random(1);
    for (int run = 0; run < 50; ++run) {
        Trie trie;
        Contents contents;
        for (int round = 0; round < 4; ++round) {
            change_at_random(trie, contents, random);
            ASSERT_EQ(trie.root(), Definition(contents).root);
        }
        for (const auto& [key, value] : contents) trie.put(key, {});
        ASSERT_EQ(trie.root(), empty_trie_root());
    }
}

TEST(Trie, ContinuesFromEncodedNodes) {
    std::mt19937 random(2);
    for (int run = 0; run < 100; ++run) {
        Trie whole;
        Contents contents;
        change_at_random(whole, contents, random);
        const NodeSet nodes = node_set(Definition(contents).nodes);
        Trie partial(whole.root(), nodes);
        ASSERT_EQ(partial.root(), whole.root());
        change_at_random(partial, contents, random);
        ASSERT_EQ(partial.root(), Definition(contents).root);
        for (const auto& [key, value] : contents) ASSERT_EQ(to_bytes(partial.get(key)), value);
    }
}

TEST(Trie, DeletesBesideABranchKnownByHashOnly) {
    const Bytes value(40, 7);
    Contents contents{{{0x10}, value}, {{0x20}, value}, {{0x21}, value}};
    const Definition before(contents);
    const NodeSet nodes = node_set({before.nodes.front(), before.nodes.back()});
    Trie trie(before.root, nodes);
    EXPECT_THROW(trie.get(Bytes{0x20}), MissingNode);
    EXPECT_TRUE(trie.get(Bytes{0x30}).empty());
    trie.put(Bytes{0x10}, {});
    contents.erase({0x10});
    EXPECT_EQ(trie.root(), Definition(contents).root);
}

TEST(Trie, RefusesMalformedNodes) {
    for (const char* text : {"01", "c0", "c28001", "c24001", "c20001", "c21180", "c3200101"}) {
        const Bytes node = parse_hex(text);
        const NodeSet nodes = node_set({node});
        Trie trie(crypto::keccak256(node), nodes);
        EXPECT_THROW(trie.get(Bytes{0x10}), InputError) << text;
    }
}

TEST(SortedRoot, AgreesWithTheTrieOnKeysThatShareLongPrefixes) {
    std::mt19937_64 random(1);
    SortedRoot sorted;
    for (int round = 0; round < 300; ++round) {
        std::map<Hash, Bytes> entries;
        for (Hash key; std::ssize(entries) < round % 30;) {
            key[random() % Hash::size()] = random() % 2 == 0 ? random() % 2 : random();
            entries[key] = Bytes(1 + (random() % 3 * 15), 7);
        }
        Trie trie;
        for (const auto& [key, value] : entries) {
            trie.put(key, value);
            sorted.add(key, value);
        }
        ASSERT_EQ(sorted.take_root(), trie.root()) << round;
    }
}

}  // namespace
}  // namespace assay::chain
