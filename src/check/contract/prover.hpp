// Proves claims together, by induction over everything that can happen to the contract.
//
// All are believed at first. A check may use what is believed of earlier moments; a claim with a
// check that fails is no longer believed, and those that used it are checked again. An invariant is
// believed for each entrance apart, so one that a lock protects serves all but the views.
#pragma once

#include <deque>
#include <generator>
#include <map>
#include <optional>
#include <vector>

#include "check/contract/entrances.hpp"
#include "check/contract/guesses.hpp"
#include "check/contract/held.hpp"

namespace assay::check::contract {

class Prover {
public:
    Prover(Runs& runs, Entrances& entrances, std::deque<Held>& pool);

    /// Settles those that can be proved with each other and with what is settled, and lists the
    /// failures of the rest. `patience` bounds each question to the solver.
    void prove(std::span<Held* const> claims, solve::Clock::duration patience);
    /// The same, together with guesses. Those that are proved serve all later proofs.
    void prove_with_guesses(std::span<Held* const> claims, solve::Clock::duration patience);

    /// Whether some check of a settled claim can be reached; nothing if that was not decided.
    std::optional<bool> is_reachable(Held& held);
    /// Narrows what a settled claim uses, among the premises that `matters` picks, to what it
    /// needs.
    void attribute(Held& held, const std::function<bool(Held*)>& matters);

    /// What the guesses that were proved rest on, as if they were one claim.
    Held& guessed() { return guessed_; }
    /// That the proved guesses hold at rest, at a moment of a run.
    Term guesses_at_rest(const Run& run, const Snapshot& moment) {
        return guesses_at(run, moment, Entrances::at_rest);
    }

private:
    /// A moment at which invariants must hold for one entrance, given that they did for another.
    struct Site {
        const Run* run;
        size_t from;
        size_t to;
        /// Null where the run is stopped, which must then be ruled out.
        const Snapshot* moment;
        size_t position;
    };
    struct Task {
        const Run* run = nullptr;
        size_t entrance = 0;
        Statement::Check check;
        /// Of an invariant.
        const Site* site = nullptr;
    };
    struct Premise {
        Held* source;
        Term holds;
    };
    struct Believed {
        Guess guess;
        std::vector<bool> holds_at;
        bool is_settled = false;
        std::map<std::pair<const Snapshot*, Term>, Term> values{};
    };

    void find_sites();
    void believe(Held& held);
    /// A large contract has millions, so they are made as they are needed. For an invariant there
    /// may be too few once time is up, so the caller must look at the clock too.
    std::generator<Task> tasks_of(Held& held);
    std::vector<Premise> premises_for(const Run& run, size_t entrance, size_t position);
    solve::Answer ask(const Run& run, std::span<const Statement::Premise> given,
                      std::span<const Premise> premises, Term last, solve::Clock::duration budget);
    solve::Answer attempt(const Task& task, std::vector<Premise>& premises);
    /// Says whether anything that was believed no longer is.
    bool examine(Held& held, bool lists_all);
    bool fail(Held& held, const Task& task, const solve::Answer& answer);
    bool gives_premises(Held& held);
    void settle(std::span<Held* const> claims, bool with_guesses);

    Term value_of(Believed& believed, const Run& run, const Snapshot& moment, Term key);
    /// Those that a run may need, or break. Of the others, it does not touch the slots.
    const std::vector<Believed*>& guesses_about(const Run& run);
    Term guesses_at(const Run& run, const Snapshot& moment, size_t entrance);
    bool prune_guesses(bool is_cheap);
    bool prune_guesses(const Site& site, bool is_cheap);

    Runs& runs_;
    Subject& subject_;
    term::Store& store_;
    Entrances& entrances_;
    std::deque<Held>& pool_;
    std::vector<Site> sites_;
    solve::Clock::duration patience_{};
    std::map<std::pair<const Run*, std::vector<Term>>, solve::Answer> answers_;

    Held guessed_;
    std::deque<Believed> guesses_;
    std::map<const Run*, std::vector<Believed*>> guesses_about_;
    std::map<std::pair<const Snapshot*, std::vector<Believed*>>, Term> joined_guesses_;
};

}  // namespace assay::check::contract
