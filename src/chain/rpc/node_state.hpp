// The state after a block, fetched from a node as it is read.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "chain/replay/known_state.hpp"
#include "chain/rpc/node.hpp"
#include "chain/rpc/proofs.hpp"

namespace assay::chain {

/// To run on it: `evm::State state(node_state)`. Threads may share it, and an answer never changes.
/// It throws SourceError, and never guesses. An empty account is given as absent.
class NodeState final : public WiderState {
public:
    struct Options {
        /// Whether to check what is read against the block's state root, if the node has proofs.
        /// A development node's state does not match that root once it has been edited by hand.
        bool authenticates = false;
        /// Whether to keep it on disk, unless the block is the tip, whose state such a node edits.
        bool is_cached = true;
    };

    /// The node must outlive it.
    NodeState(Node& node, HashedHeader block) : NodeState(node, std::move(block), Options{}) {}
    NodeState(Node& node, HashedHeader block, const Options& options);
    NodeState(const NodeState&) = delete;
    NodeState& operator=(const NodeState&) = delete;
    ~NodeState() override;

    [[nodiscard]] const HashedHeader& block() const { return block_; }

    std::optional<evm::Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override;
    /// Of this block, or of one of the 256 before it.
    std::optional<Hash> block_hash(uint64_t number) override;
    [[nodiscard]] bool is_authenticated() const override { return is_authenticated_; }

    /// Fetches in batches what would otherwise take a round trip each.
    void prefetch(const Places& places);

    // These say whether reading would need no fetching.
    [[nodiscard]] bool holds(const Address& address) const;
    [[nodiscard]] bool holds(const Address& address, const Word& key) const;
    // These add what the node has said in another way, unless it is held already.
    void offer(const Address& address, const std::optional<evm::Account>& account);
    void offer(const Address& address, const Word& key, const Word& value);

private:
    struct Values {
        std::map<Address, std::optional<evm::Account>> accounts;
        std::map<std::pair<Address, Word>, Word> slots;
    };

    void fill(Values& values);
    void authenticate(const Values& values);
    void load();
    void store() const;

    Node& node_;
    HashedHeader block_;
    Options options_;
    mutable std::mutex mutex_;
    Values held_;
    BlockHashes hashes_;
    std::atomic<bool> is_authenticated_;
    bool has_news_ = false;
};

}  // namespace assay::chain
