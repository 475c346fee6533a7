#include "chain/rpc/proofs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <unordered_set>

#include "base/hex.hpp"
#include "chain/trie/node.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

/// Providers refuse much longer lists.
constexpr size_t most_keys_in_a_call = 100;

}  // namespace

void fetch_proofs(Node& node, const HashedHeader& block, const Places& places, ByteStrings& nodes) {
    const auto make = [&](const std::string& at) {
        std::vector<RpcCall> calls;
        for (const auto& [address, keys] : places) {
            auto key = keys.begin();
            do {
                std::vector<std::string> some;
                for (; key != keys.end() && some.size() < most_keys_in_a_call; ++key) {
                    some.push_back('"' + to_hex(to_hash(*key)) + '"');
                }
                calls.emplace_back("eth_getProof", fmt::format("[\"{}\",[{}],{}]", to_hex(address),
                                                               fmt::join(some, ","), at));
            } while (key != keys.end());
        }
        return calls;
    };
    std::unordered_set<Hash> seen;
    const auto add = [&](const Json& proof) {
        for (const Json& item : proof.items()) {
            const Bytes encoded = item.bytes();
            if (!seen.insert(crypto::keccak256(encoded)).second) continue;
            nodes.add([&](Bytes& out) { append(out, encoded); });
        }
    };
    node.call_at(block, make, [&](size_t, const Json& result) {
        add(result["accountProof"]);
        if (const std::optional<Json> slots = result.find("storageProof")) {
            for (const Json& slot : slots->items()) {
                if (const std::optional<Json> proof = slot.find("proof")) add(*proof);
            }
        }
    });
}

void add_unmerged_nodes(const ByteStrings& after, ByteStrings& nodes) {
    std::pmr::monotonic_buffer_resource memory;
    NodeArena arena(memory);
    for (size_t i = 0; i < after.size(); ++i) {
        TrieNode* node = nullptr;
        try {
            node = arena.decode(after[i]);
        } catch (const InputError&) {
            // Some clients give the empty trie as a node.
            continue;
        }
        while (node->path.size() > 1) {
            node->path = node->path.subspan(1);
            nodes.add([&](Bytes& out) { encode_node(out, *node); });
        }
    }
}

}  // namespace assay::chain
