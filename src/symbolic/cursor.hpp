// The path that is being run, and how it forks. At a fork the cursor takes the side of its witness,
// and queues the other as the state from before the step, which runs again under its new condition.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "symbolic/state.hpp"

namespace assay::symbolic {

struct Settings {
    Rules rules;
    solve::Limits limits;
    /// The greatest size that is tried where each size needs a path of its own.
    uint64_t largest_size = 128;
    bool shows_instructions = false;
    /// Whether a hash of symbolic length is one term, which no counterexample can be made from.
    bool hashes_any_length = false;
};

/// Thrown when a path has forked at one site as often as it may for now.
struct Pause {};
/// Thrown when one step, such as a read from a tangled log, outlasts the limits.
struct OutOfTime {};

/// Names the instruction that a frame last began, and the chain of internal calls that led to it.
uint64_t site_of(const term::Store& store, const Frame& frame);

class Cursor : public Reasoner {
public:
    Cursor(Theory& terms, Settings chosen);

    Term recall(Term condition) override { return state.path.recall(store, condition); }
    bool implies(Term condition) override;

    /// The printed code's fork, which counts as a turn of a loop.
    bool branch(const Bool& condition) {
        if (condition.is(true)) return true;
        return !condition.is(false) && decide_counting(condition.term());
    }
    /// Which way this path goes.
    bool decide(Term condition);
    /// Drops the inputs for which the condition is false.
    void assume(Term condition, const std::string& otherwise);
    /// Forks on each value of a term.
    assay::Word choose(Term term);
    /// The same for a size, of which only those up to a bound are tried.
    int64_t choose_size(Term size, const std::string& what);
    /// The only value that a term can have, if that can be shown.
    std::optional<assay::Word> only_value(Term term);
    /// Stops the path if it is shown to be infeasible.
    void settle();

    Theory& theory;
    const Settings settings;
    State state;
    std::vector<State> pending;
    uint32_t most_forks = 0;
    bool has_forked_on_size = false;

    /// The state from before this step, with the conditions of now.
    [[nodiscard]] State before_step() const;

protected:
    /// For the steps that enter and leave a frame, which may change anything.
    void begin_step() { undo_ = {.machine = state.machine}; }
    /// An instruction forks before it does what cannot be undone cheaply, so no copy is needed.
    void begin_instruction() {
        const Frame& frame = state.machine.frame;
        if (undo_.machine || undo_.world) undo_ = {};
        undo_.height = frame.height;
        undo_.gas = frame.gas;
        undo_.least_extent = frame.extent.least;
        undo_.ranges = frame.extent.ranges.size();
        undo_.is_lost = undo_.is_counted = false;
    }
    void lose_undo() { undo_.is_lost = true; }
    World& edit_world();

private:
    struct Undo {
        std::optional<Machine> machine;
        std::shared_ptr<const World> world;
        size_t height = 0;
        Nat gas;
        uint64_t least_extent = 0;
        size_t ranges = 0;
        bool is_lost = false;
        bool is_counted = false;
    };

    bool decide_counting(Term condition);
    void count_fork();
    [[nodiscard]] solve::Limits limits_for(solve::Clock::duration budget) const;

    Undo undo_;
};

}  // namespace assay::symbolic
