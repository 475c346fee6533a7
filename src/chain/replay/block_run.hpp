// The checks and the one execution of a block, which are the same whatever brings its state.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "chain/replay/observer.hpp"
#include "chain/trie/state_trie.hpp"

namespace assay::chain {

struct Replayed {
    BlockResult result;
    /// Null unless the block was watched and verified.
    std::unique_ptr<BlockWatcher> watcher;
};

class BlockRun {
public:
    /// The block cannot be taken any further.
    class Stop : public std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    /// All must outlive it. The observer may be null.
    BlockRun(evm::Evm& evm, const Block& block, const Schedule& schedule, Observer* observer);

    BlockResult& result() { return result_; }
    [[nodiscard]] const evm::Rules& rules() const { return rules_; }
    [[nodiscard]] bool wants_state() const { return wants_state_; }
    /// Whether anvil's departures from Ethereum are let pass.
    [[nodiscard]] bool is_on_development_chain() const;
    void set_source(std::string name, StateTrust trust);

    /// Runs steps such as those below, and notes in the result why they stopped, if they did.
    void attempt(const std::function<void()>& steps);

    void check_ommers_hash();
    void check_form() const;
    void check_parent(const Header& parent, const Hash& parent_hash, const char* if_another);
    /// Takes what `recover_senders` returned.
    static void require_signed(std::optional<size_t> invalid);

    /// Runs the block on a state that is at first as `start` has it, and returns all its changes.
    /// If there is a `root_after`, it is given the new changes after each transaction.
    ChangeSet execute(evm::State& state, evm::Source& start,
                      const std::function<void(const ChangeSet&)>& root_after = {});
    void check_outcome(std::span<const Hash> receipt_roots = {});

    /// Lets the watcher finish, if the block verified.
    Replayed finish(const BlockHashLookup& block_hashes);

private:
    evm::Evm& evm_;
    const Block& block_;
    const Schedule& schedule_;
    const evm::Rules& rules_;
    BlockResult result_;
    std::unique_ptr<BlockWatcher> watcher_;
    bool wants_state_ = false;
    bool is_from_node_ = false;
    std::optional<StateHistory> history_;
};

}  // namespace assay::chain
