// Runs transactions in one block on a node's state, and sends nothing.
#pragma once

#include <memory>

#include "chain/rpc/node_state.hpp"
#include "hooks/executed.hpp"
#include "hooks/shadow.hpp"
#include "tools/simulate/overlay.hpp"

namespace assay::simulate {

/// One transaction that was tried. What it says of the state holds until the simulator's changes.
struct Step {
    Step(chain::Transaction tried, hooks::Rehearsal outcome);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;

    chain::Transaction transaction;
    hooks::Rehearsal rehearsal;
    /// Those that stand.
    std::vector<evm::Log> logs;
    chain::StateHistory::View before;
    chain::StateHistory::View after;
    /// Its sender could not pay for gas, so it ran with a base fee of zero.
    bool is_free = false;

    [[nodiscard]] bool is_valid() const { return rehearsal.rejection == evm::Exit::none; }
    [[nodiscard]] bool succeeded() const {
        return is_valid() && rehearsal.receipt.outcome == evm::Exit::success;
    }
    [[nodiscard]] chain::StateChanges changes() const { return rehearsal.history.changes(0); }
    [[nodiscard]] const std::vector<hooks::Call>& calls() const { return rehearsal.trace.calls; }
    /// For conditions. It points into this.
    [[nodiscard]] hooks::ExecutedTransaction executed(size_t index) const;
};

/// The node's chain, or the named fork for every block. Throws InputError if neither is known.
chain::Schedule schedule_of(chain::Node& node, const std::optional<std::string>& fork);

/// Throws SourceError if the node fails.
class Simulator {
public:
    /// On the state after the parent. The node and the schedule must outlive it.
    Simulator(chain::Node& node, const chain::Schedule& schedule, chain::HashedHeader parent);
    Simulator(const Simulator&) = delete;
    Simulator& operator=(const Simulator&) = delete;

    // One of these comes first.
    /// Begins the parent's real child, whose senders are recovered, and runs no transaction. What
    /// those that are left in the block will read is fetched in batches.
    void begin(chain::Block block);
    /// Begins a made-up child, twelve seconds on.
    void begin_next();
    /// Spares the fetching of what is known already.
    void offer(const evm::State& known);

    /// Fetches in batches what these will probably read, which would otherwise take a round trip
    /// for each value. Those with no signature are taken as `run_unsigned` takes them.
    void anticipate(std::vector<chain::Transaction> transactions,
                    std::span<const Override> overrides);

    void set_time(uint64_t time);
    Overlay& state() { return state_; }
    [[nodiscard]] const chain::Block& block() const { return block_; }
    [[nodiscard]] const evm::Rules& rules() const { return schedule_.fork_of(block_.header).rules; }

    /// Changes nothing. It runs on `state()` unless it is given another. The outermost call is lent
    /// the extra gas.
    std::unique_ptr<Step> run(const chain::Transaction& transaction, evm::Source* state = nullptr,
                              uint64_t extra_gas = 0);
    /// Fills in the nonce and the fees first, and the gas if it is zero, as a wallet would.
    std::unique_ptr<Step> run_unsigned(chain::Transaction transaction);
    void keep(const Step& step) { state_.apply(step.changes()); }

    /// What a function of these words returns, if it succeeds.
    std::optional<Bytes> call(evm::Source& state, const Address& contract,
                              std::string_view signature, std::initializer_list<Word> words = {});
    /// The first word of that.
    std::optional<Word> ask(evm::Source& state, const Address& contract, std::string_view signature,
                            std::initializer_list<Word> words = {});

    /// It has entered the block.
    evm::Evm& evm() { return evm_; }
    /// For conditions. It points into this.
    hooks::ExecutedBlock executed();

private:
    void start_block();

    const chain::Schedule& schedule_;
    chain::NodeState parent_;
    Overlay state_{&parent_};
    chain::Block block_;
    Word chain_id_;
    evm::Evm evm_;
};

}  // namespace assay::simulate
