#include "check/contract/decider.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "check/contract/judge.hpp"
#include "check/contract/play.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using Role = Claim::Role;

constexpr auto first_patience = 1500ms;
constexpr auto first_pursuit = 4s;
/// In transactions after the deployment.
constexpr unsigned first_depth = 3;
constexpr unsigned default_depth = 6;

/// Nobody has its key. The search tries no call from it, so a proof may leave it out.
Claim no_call_from_zero(Subject& subject) {
    return {.role = Role::assumption,
            .text = "no call comes from the zero address",
            .of_run = [&subject](Scene& scene, Statement& statement) {
                if (waits(scene.run)) return;
                Term holds = scene.store.truth(scene.run.sender);
                if (!scene.run.is_concrete) holds = scene.store.both(holds, first_sender(subject));
                statement.grants.push_back({0, holds});
            }};
}

}  // namespace

Decider::Decider(Session& session, Runs& runs, Entrances& entrances)
    : session_(session),
      runs_(runs),
      subject_(runs.subject),
      entrances_(entrances),
      prover_(runs, entrances, pool_) {
    assumptions_.push_back(
        &pool_.emplace_back(no_call_from_zero(subject_), subject_.options.effort));
}

std::vector<Held*> Decider::open_among(std::span<Held* const> batch) {
    std::vector<Held*> open;
    for (Held* held : batch) {
        const bool is_goal = held->claim.role == Role::goal;
        if (is_goal && !held->is_alive && !pursuits_[held].counterexample) open.push_back(held);
    }
    return open;
}

Hunt Decider::hunt_for(Held& held) {
    const auto confirm = [this, &held](const Scenario& scenario) {
        const Replay replay = play(subject_, scenario);
        auto found = judge(subject_, held.claim, scenario, replay, assumptions_, invariants_);
        if (found && held.claim.confirms &&
            !held.claim.confirms(session_, scenario, replay, *found)) {
            found.reset();
        }
        return found;
    };
    return {runs_, entrances_, held, assumptions_, confirm};
}

void Decider::pursue(Held& held, unsigned depth, solve::Clock::duration budget) {
    if (held.failures.empty()) return;
    const Turn turn(subject_, held);
    subject_.limits = symbolic::within(subject_.limits, budget);
    Pursuit& pursuit = pursuits_[&held];
    for (const Held::Failure& failure : held.failures) {
        // A check may fail only once another claim has fallen.
        if (pursuit.ends.insert(failure.run).second) pursuit.depth = pursuit.cleared = 0;
    }
    Hunt hunt = hunt_for(held);
    while (pursuit.depth < depth && !pursuit.counterexample) {
        pursuit.counterexample = hunt.from_deployment(pursuit.depth);
        if (subject_.limits.reached()) return;
        const bool is_clear = !hunt.was_undecided && !hunt.was_unconfirmed;
        if (is_clear && pursuit.cleared == pursuit.depth) ++pursuit.cleared;
        ++pursuit.depth;
    }
}

void Decider::pursue_from_any_state(Held& held) {
    if (!held.has_counter_model || !held.claim.may_assume_state) return;
    const Turn turn(subject_, held);
    invariants_.clear();
    for (Held& other : pool_) {
        const auto& found = pursuits_[&other].counterexample;
        const bool is_refuted = found && found->start == Counterexample::Start::deployment;
        const bool may_be_true = other.is_alive || (other.claim.role == Role::goal && !is_refuted);
        if (other.claim.invariant && may_be_true) {
            invariants_.push_back(&other);
        }
    }
    pursuits_[&held].counterexample = hunt_for(held).from_any_state([&](const Run& run) {
        std::vector<Term> given{prover_.guesses_at_rest(run, run.entry)};
        for (Held* invariant : invariants_) given.push_back(invariant->fact(runs_, run, run.entry));
        return given;
    });
}

std::set<Held*> Decider::premises_of(Held& held) {
    std::set<Held*> all{&held};
    for (std::vector<Held*> open{&held}; !open.empty();) {
        const Held* next = open.back();
        open.pop_back();
        for (Held* used : next->uses) {
            if (all.insert(used).second) open.push_back(used);
        }
    }
    return all;
}

/// A result lists an assumption or a bound only if its proof cannot do without it.
void Decider::narrow_premises(std::span<Held* const> batch) {
    // An answer that has grown old at worst leaves a premise listed.
    std::map<Held*, bool> known;
    const auto matters = [&](Held* used) {
        const auto is_listed = [](const Held* premise) {
            return premise->is_assumed() || !premise->bounds.empty();
        };
        const auto [entry, is_new] = known.try_emplace(used, subject_.options.explains);
        if (is_new) entry->second |= std::ranges::any_of(premises_of(*used), is_listed);
        return entry->second;
    };
    for (Held* held : batch) {
        if (!held->is_alive || held->is_assumed()) continue;
        if (subject_.options.explains || std::ranges::any_of(held->uses, matters)) {
            prover_.attribute(*held, matters);
        }
    }
}

void Decider::report_proof(Held& held, Finding& finding) {
    Result& result = finding.result;
    std::set<std::string> assumptions = subject_.theory.hashes.assumptions();
    const std::set<Held*> premises = premises_of(held);
    std::vector<Held*> ordered{&prover_.guessed()};
    for (Held& other : pool_) ordered.push_back(&other);
    for (Held* used : ordered) {
        if (!premises.contains(used)) continue;
        if (used->is_assumed()) assumptions.insert(used->claim.text);
        if (used != &held && held.uses.contains(used)) finding.uses.push_back(used->claim.text);
        held.testimony.vouch(solve::Vouchers(used->testimony.vouchers()));
        for (const Bound& bound : used->bounds) {
            if (!std::ranges::contains(result.bounds, bound.what, &Bound::what))
                result.bounds.push_back(bound);
        }
        for (const auto& [door, assumption] : runs_.explored.assumptions) {
            const bool is_invariant = used->claim.invariant || used == &prover_.guessed();
            if (!used->is_assumed() &&
                (used->concerns(door) || (is_invariant && !door.is_view()))) {
                assumptions.insert(assumption);
            }
        }
    }
    finding.needed.assign_range(held.needed);
    result.assumptions.assign_range(assumptions);
    result.verdict = result.bounds.empty() ? Verdict::proved : Verdict::bounded;
    if (held.claim.role != Role::goal) return;
    const std::optional<bool> is_reachable = prover_.is_reachable(held);
    if (is_reachable == true) return;
    const bool is_vacuous = is_reachable.has_value() && result.bounds.empty();
    const bool can_deploy = std::ranges::any_of(
        runs_.all(), [](const Run& run) { return deploys(run) && run.outcome != Outcome::revert; });
    result.verdict = is_vacuous ? Verdict::vacuous : Verdict::unknown;
    result.reason = !can_deploy  ? "the constructor always reverts"
                    : is_vacuous ? "no run satisfies what it is claimed under"
                                 : "no run was shown to satisfy what it is claimed under";
}

void Decider::report_failure(Held& held, Result& result) {
    Pursuit& pursuit = pursuits_[&held];
    result.counterexample = pursuit.counterexample;
    const bool is_assumed = pursuit.counterexample &&
                            pursuit.counterexample->start == Counterexample::Start::assumed_state;
    // An invariant that is not inductive may still be true of every state that can be reached.
    if (pursuit.counterexample && !(is_assumed && held.claim.invariant)) {
        result.verdict = Verdict::refuted;
        if (!is_assumed) return;
    } else {
        result.reason = held.doubt;
    }
    if (!held.has_counter_model) return;
    const std::string search = pursuit.cleared == 0
                                   ? "such a state was not reached from deployment"
                                   : "such a state was not reached from deployment within " +
                                         std::to_string(pursuit.cleared) + " transactions";
    result.reason +=
        (result.reason.empty() ? "it fails from a state that keeps the invariants; " : "; ") +
        search;
}

std::vector<Finding> Decider::decide(std::vector<Claim> claims, const Testimony& shared) {
    const Effort& effort = subject_.options.effort;
    const auto whole_time = from_seconds(effort.timeout_seconds);
    std::vector<Held*> batch;
    for (Claim& claim : claims) {
        batch.push_back(&pool_.emplace_back(std::move(claim), effort, subject_.options.lane));
        if (batch.back()->is_assumed()) assumptions_.push_back(batch.back());
    }
    // What is not settled, but for what has been refuted.
    const auto unsettled = [&] {
        std::vector<Held*> left = batch;
        std::erase_if(
            left, [&](Held* held) { return held->is_settled || pursuits_[held].counterexample; });
        return left;
    };
    const unsigned depth = effort.invariant_depth.value_or(default_depth);
    prover_.prove(batch, first_patience);
    for (Held* held : open_among(batch)) pursue(*held, std::min(depth, first_depth), first_pursuit);
    if (!open_among(batch).empty()) prover_.prove_with_guesses(unsettled(), first_patience);
    for (Held* held : open_among(batch)) pursue(*held, depth, whole_time / 3);
    if (std::ranges::any_of(open_among(batch), [](Held* held) { return held->was_undecided; })) {
        prover_.prove(unsettled(), whole_time / 3);
    }
    for (Held* held : open_among(batch)) pursue_from_any_state(*held);
    narrow_premises(batch);

    std::vector<Finding> findings;
    for (Held* held : batch) {
        Finding& finding = findings.emplace_back();
        if (!subject_.obstacle.empty()) {
            finding.result.reason = subject_.obstacle;
        } else if (held->is_alive) {
            report_proof(*held, finding);
        } else {
            report_failure(*held, finding.result);
        }
        if (effort.stop.stop_requested() && finding.result.verdict != Verdict::refuted) {
            finding.result = {.reason = "interrupted"};
        }
        held->testimony.vouch(shared.vouchers());
        held->testimony.sign(finding.result);
        finding.theorems = std::make_shared<const lean::Theorems>(held->testimony.theorems());
        finding.result.seconds = to_seconds(held->spent);
    }
    return findings;
}

}  // namespace assay::check::contract
