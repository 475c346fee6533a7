// A chain's state and head, as a sequential replay advances them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "chain/json/genesis.hpp"
#include "chain/store/flat_state.hpp"

namespace assay::chain {

/// With no folder it is all in memory, where a trie gives the root after any step. With one it is
/// flat, and a root takes a pass over all of it. It throws InputError.
class ChainState {
public:
    /// A store that is already there must be of this genesis, and stays at its last commit.
    ChainState(const Genesis& genesis, const std::optional<std::filesystem::path>& folder,
               size_t memory);

    evm::Source& source() { return flat_; }
    [[nodiscard]] const Header& head() const { return head_; }
    /// Of the head or any block before it.
    std::optional<Hash> block_hash(uint64_t number);

    [[nodiscard]] bool is_stored() const { return database_ != nullptr; }

    /// Only in memory. The state is one of the next block, and all its changes must pass here.
    Hash update_root(const evm::State& state, const ChangeSet& changes);
    /// Makes the block that left these changes the head.
    void advance(const Header& header, const evm::State& state, const ChangeSet& changes);

    // The rest is only for a store.

    /// A function that any thread may call once, which computes the root as it is now.
    using RootJob = std::move_only_function<Hash(const std::stop_token&)>;
    [[nodiscard]] RootJob root_job();
    /// The last block whose state root was found to match. It is stored by the next commit.
    uint64_t checked_through = 0;
    /// Notes for good that the root after this block did not match, so that no run goes on from it.
    void condemn(uint64_t number);

    /// Whether enough has changed, or enough time has passed.
    [[nodiscard]] bool wants_commit() const;
    /// Whether the memory budget can wait no longer.
    [[nodiscard]] bool needs_commit() const;
    void commit();

private:
    using Clock = std::chrono::steady_clock;

    void start_from(const Genesis& genesis);
    void resume(ByteView record, const Hash& genesis_hash);

    std::string name_;
    size_t memory_;
    std::unique_ptr<Database> database_;
    FlatState flat_;
    NodeSet no_nodes_;
    StateTrie trie_{empty_trie_root(), no_nodes_};
    size_t trie_bytes_ = 0;
    Header head_;
    /// Of the blocks up to the head that the database lacks.
    std::vector<Hash> hashes_;
    Clock::time_point committed_at_ = Clock::now();
};

}  // namespace assay::chain
