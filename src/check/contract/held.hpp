// A claim, and how far its proof has got.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/contract/runs.hpp"
#include "check/testimony.hpp"

namespace assay::check::contract {

struct Held {
    Held(Claim stated, const Effort& effort, lean::Lane* lane = nullptr)
        : claim(std::move(stated)), testimony(effort, lane) {}

    const Claim claim;
    Testimony testimony;
    solve::Clock::duration spent{};

    /// Whether it is still believed. A claim that stays so to the end of a proof is settled.
    bool is_alive = true;
    bool is_settled = false;
    /// For each entrance, whether its invariant is believed there.
    std::vector<bool> holds_at;

    /// A check that did not pass.
    struct Failure {
        const Run* run = nullptr;
        bool is_nested = false;
    };
    std::vector<Failure> failures;
    /// Why the first of them did not.
    std::string doubt;
    /// Whether the solver showed one of them to be false, from some state.
    bool has_counter_model = false;
    /// Whether it left one open.
    bool was_undecided = false;

    // What its own checks rest on
    std::set<Held*> uses;
    std::set<size_t> needed;
    std::vector<Bound> bounds;

    std::map<const Run*, Statement> statements;
    std::map<const Snapshot*, Term> facts;

    [[nodiscard]] bool is_assumed() const { return claim.role == Claim::Role::assumption; }
    [[nodiscard]] bool concerns(const Door& door) const {
        return claim.of_run && (!claim.concerns || claim.concerns(door));
    }

    const Statement& statement(Runs& runs, const Run& run) {
        static const Statement silence;
        if (!concerns(run.door)) return silence;
        const auto [entry, is_new] = statements.try_emplace(&run);
        if (is_new) claim.of_run(runs.scene(run), entry->second);
        return entry->second;
    }

    /// Its invariant, at a moment of a run.
    Term fact(Runs& runs, const Run& run, const Snapshot& moment) {
        if (const auto found = facts.find(&moment); found != facts.end()) return found->second;
        return facts[&moment] = runs.subject.store.truth(claim.invariant(runs.scene(run), moment));
    }
};

/// While it lasts, the solver works for one claim: on its time, and in its hearing.
class Turn {
public:
    Turn(Subject& subject, Held& held);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

private:
    Subject& subject_;
    Held& held_;
    solve::Limits before_;
    solve::Clock::time_point began_ = solve::Clock::now();
};

}  // namespace assay::check::contract
