// Finds which of some conditions on a state are kept by every move, given that they all hold
// before it: it drops those that are not, until none is left to drop.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "check/induction/ghosts.hpp"

namespace assay::check {

/// One path of a move from the abstract state.
struct Transition {
    /// The move, and for a path that must be ruled out, what it does.
    std::string description;
    symbolic::State state;
};

struct Transitions {
    std::vector<Transition> steps;
    /// Paths that fail, or whose effect the abstraction does not cover.
    std::vector<Transition> escapes;
};

class Houdini {
public:
    /// In a candidate, `any_key` stands for every value at once.
    Houdini(Runner& runner, Abstraction& abstraction, Ghosts& ghosts, const Transitions& moves,
            Term any_key);

    /// Adds to what is proved the candidates that hold at the start and are inductive together.
    /// Gives up once `goal` is dropped, unless `persists`.
    void prove(std::vector<Term> candidates, Term goal, bool persists);

    /// Nothing if the goal is proved and no move can escape; otherwise, what is in the way.
    std::optional<std::string> obstacle_to(Term goal);

private:
    struct Step {
        Step(const Transition& taken, Abstraction& abstraction)
            : transition(taken), after(abstraction, taken.state) {}

        const Transition& transition;
        Moment after;
    };

    enum class Care : uint8_t { cheap, for_group, for_guess, full };

    /// Says whether any candidate was dropped. Unless it is cheap, those that stay are shown to
    /// hold at that moment, given all that there were before.
    bool prune(Moment& moment, std::vector<Term>& candidates, Term goal, bool is_cheap);
    std::vector<Term> premises(Moment& moment, std::span<const Term> assumed,
                               std::span<const Term> goals);
    std::vector<Term> keys_in(std::span<const Term> terms);
    solve::Answer ask(const Moment& moment, std::span<const Term> query, Care care);

    Runner& runner_;
    term::Store& store_;
    Abstraction& abstraction_;
    Ghosts& ghosts_;
    Term any_key_;
    Moment start_;
    std::deque<Step> steps_;
    std::deque<Step> escapes_;

    std::vector<Term> proved_;
    /// Why the goal was last dropped.
    std::string culprit_;
    /// Whether the solver has answered every query since this was last set.
    bool was_decided_ = true;
};

}  // namespace assay::check
