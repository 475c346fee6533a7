// Takes turns at proving claims and at refuting them, the cheap attempts first.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "check/contract/hunt.hpp"
#include "check/contract/prover.hpp"

namespace assay::check::contract {

class Decider {
public:
    Decider(Session& session, Runs& runs, Entrances& entrances);

    /// `shared` has heard the exploration.
    std::vector<Finding> decide(std::vector<Claim> claims, const Testimony& shared);

private:
    /// What the search has found out about a claim that is not proved.
    struct Pursuit {
        std::optional<Counterexample> counterexample;
        /// The histories with fewer transactions than this after deployment have been tried.
        unsigned depth = 0;
        /// And those with no more than this have been ruled out, as far as the search can tell.
        unsigned cleared = 0;
        /// The runs that they were to end in.
        std::set<const Run*> ends;
    };

    /// The goals that are neither proved nor refuted.
    std::vector<Held*> open_among(std::span<Held* const> batch);
    Hunt hunt_for(Held& held);
    void pursue(Held& held, unsigned depth, solve::Clock::duration budget);
    void pursue_from_any_state(Held& held);
    /// With all that they use in turn.
    std::set<Held*> premises_of(Held& held);
    void narrow_premises(std::span<Held* const> batch);
    void report_proof(Held& held, Finding& finding);
    void report_failure(Held& held, Result& result);

    Session& session_;
    Runs& runs_;
    Subject& subject_;
    Entrances& entrances_;
    std::deque<Held> pool_;
    Prover prover_;
    std::vector<Held*> assumptions_;
    /// Those that an assumed state must keep.
    std::vector<Held*> invariants_;
    std::map<const Held*, Pursuit> pursuits_;
};

}  // namespace assay::check::contract
