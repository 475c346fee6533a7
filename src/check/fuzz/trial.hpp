// One run of the fuzzer: some moves from the start, with the claim checked after each.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "check/confirm/replay.hpp"
#include "check/fuzz/mutator.hpp"
#include "check/machine/concrete_run.hpp"
#include "check/sequence/system.hpp"

namespace assay::check {

struct Trial {
    struct Step {
        /// Its place in the repertoire. Without one, a move is chosen as the trial runs.
        std::optional<size_t> call;
        /// Those that it lacks are made as they are asked for.
        std::vector<Given> inputs;
        /// Which input to mutate when it is asked for, since only then is its type known.
        std::optional<size_t> victim;
        /// What it compared when it was last traced.
        std::shared_ptr<const std::vector<Comparison>> comparisons;
    };

    /// The calls of the start, from the first that has inputs.
    std::vector<Step> start;
    std::vector<Step> moves;
    Step claim;
};

/// Every call that a trial may make: those of the start, the claim, and then the moves.
class Repertoire {
public:
    explicit Repertoire(const System& chosen);

    [[nodiscard]] size_t claim() const { return system.start->calls.size(); }
    [[nodiscard]] std::optional<size_t> find_move(const Invocation& move) const;
    /// The moves of a contract that a trial has created.
    const std::vector<size_t>& moves_of(const Address& address, const evm::Code& code);

    const System& system;
    Obligation calls;

private:
    std::map<std::pair<Address, Hash>, std::vector<size_t>> recruits_;
};

class TrialRun final : public ConcreteRun {
public:
    enum class Ending : uint8_t { passes, fails, is_discarded };

    TrialRun(Repertoire& repertoire, Mutator& mutator, const solve::Limits& limits);

    /// Runs as much of the start as all trials share. False if that does not succeed.
    bool set_up();
    /// Fills the trial in, and drops the moves that did nothing or came after a failure. The
    /// inputs in `spare` are used before any is made.
    Ending run(Trial& trial, Feedback* feedback, std::span<const Given> spare = {});

    /// The inputs of the last trial, from the first call of the start to the last call that ran.
    [[nodiscard]] std::vector<Given> inputs_of(const Trial& trial) const;
    /// Replays the last trial, which has failed.
    [[nodiscard]] std::optional<Counterexample> confirm(const Trial& trial) const;

    /// The best of the last trial.
    News news = News::none;
    /// How many moves have been made, or claims where there are no moves.
    uint64_t calls = 0;

private:
    Given& next_input(bool& is_new);
    ByteView supply(const Wish& wish) override;
    Slots supply_storage(const Address& account) override;
    Exit exit_frame(evm::Machine& machine, Exit exit) override;

    Ending take(Trial::Step& step);
    Ending make_move(Trial& trial, Trial::Step step);
    Ending run_moves(Trial& trial);
    Bytes make_circumstances(const Wish& wish);
    void recruit();
    void learn_from_state();

    Repertoire& repertoire_;
    Mutator& mutator_;
    const solve::Limits& limits_;

    /// The calls of the start that have no inputs, and the state after them.
    size_t shared_calls_ = 0;
    std::vector<Given> shared_inputs_;
    Snapshot shared_;

    const Trial* trial_ = nullptr;
    /// How many of its moves lead up to the last news.
    size_t useful_moves_ = 0;
    Trial::Step* step_ = nullptr;
    size_t position_ = 0;
    std::span<const Given> spare_;
    Feedback* feedback_ = nullptr;
    bool step_has_news_ = false;
    std::vector<size_t> available_;
    std::vector<Address> created_;
};

}  // namespace assay::check
