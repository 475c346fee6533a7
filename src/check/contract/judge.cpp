#include "check/contract/judge.hpp"

#include <algorithm>

#include "check/contract/describe.hpp"
#include "check/contract/scene_parts.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using solve::Status;

constexpr auto budget = 2s;

/// Decides conditions on one concrete run. Only quantifiers keep one from being a constant.
class Bench {
public:
    Bench(Subject& subject, const Scenario& scenario, const Run& run) : scene(subject, run) {
        for (const Term variable : subject.rigid) {
            const auto found = scenario.rigid.find(variable);
            const Word value = found == scenario.rigid.end() ? Word{} : found->second;
            pins_.push_back(subject.store.eq(variable, subject.store.constant(value)));
        }
    }

    /// A model shows where each `forall` that must be false is so; with those instances, the
    /// opposite must then be impossible.
    bool is_true(Term condition) {
        witnesses.clear();
        if (condition.is_constant()) return condition != term::zero;
        const solve::Answer example = ask(condition);
        if (example.status != Status::Sat) return false;
        for (const auto& [flag, quantifier] : scene.parts().quantifiers) {
            if (!quantifier.witness || example.model->holds(flag)) continue;
            const Word value = example.model->evaluate(*quantifier.witness);
            scene.suggest(scene.store.constant(value));
            witnesses.push_back({quantifier.name, "", describe_word(value)});
        }
        return ask(scene.store.is_zero(condition)).status == Status::Unsat;
    }

    Scene scene;
    /// Those of the last condition.
    std::vector<NamedValue> witnesses;

private:
    solve::Answer ask(Term condition) {
        std::vector<Term> conditions = pins_;
        conditions.push_back(condition);
        return scene.subject.ask(scene.complete(std::move(conditions)), budget);
    }

    std::vector<Term> pins_;
};

Statement statement_of(const Claim& claim, Scene& scene) {
    Statement statement;
    if (claim.of_run && (!claim.concerns || claim.concerns(scene.run.door)))
        claim.of_run(scene, statement);
    return statement;
}

void add_invariant_checks(const Claim& claim, Scene& scene, const Replay& replay,
                          Statement& statement) {
    const Run& run = scene.run;
    if (run.succeeds() && !run.is_undone && !(run.is_nested && claim.is_between_transactions)) {
        const std::string when =
            waits(run) ? "time has passed or ether has arrived" : run.door.name();
        statement.checks.push_back(
            {.holds = claim.invariant(scene, run.end), .failure = "it is false after " + when});
    }
    if (claim.is_between_transactions) return;
    for (const Event& call : run.events) {
        for (const size_t index : call.entered) {
            const Run& inner = replay.runs[index];
            if (call.reach < Reach::open || !inner.succeeds() || inner.door.is_view()) continue;
            statement.checks.push_back(
                {.holds = claim.invariant(scene, call.before),
                 .failure = "it is false at a call by " + run.door.name() + ", during which " +
                            inner.door.name() + " is entered",
                 .pc = call.is_in_own_code ? std::optional(call.pc) : std::nullopt});
        }
    }
}

bool keeps_to(const Claim& assumption, Bench& bench) {
    const Run& run = bench.scene.run;
    const Snapshot& first = deploys(run) ? run.end : run.entry;
    if (assumption.invariant && !bench.is_true(assumption.invariant(bench.scene, first)))
        return false;
    return std::ranges::all_of(
        statement_of(assumption, bench.scene).grants,
        [&](const Statement::Grant& grant) { return bench.is_true(grant.holds); });
}

}  // namespace

std::optional<Counterexample> judge(Subject& subject, const Claim& claim, const Scenario& scenario,
                                    const Replay& replay, std::span<Held* const> assumptions,
                                    std::span<Held* const> invariants) {
    for (size_t i = 0; i < replay.runs.size(); ++i) {
        const Run& run = replay.runs[i];
        Bench bench(subject, scenario, run);
        const auto is_kept = [&](const Held* held) { return keeps_to(held->claim, bench); };
        if (!std::ranges::all_of(assumptions, is_kept)) return std::nullopt;
        if (scenario.assumed && i == 0) continue;
        const auto holds_at_first = [&](const Held* held) {
            return bench.is_true(held->claim.invariant(bench.scene, run.entry));
        };
        if (scenario.assumed && i == 1 && !std::ranges::all_of(invariants, holds_at_first)) break;

        Statement statement = statement_of(claim, bench.scene);
        if (claim.invariant) add_invariant_checks(claim, bench.scene, replay, statement);
        for (const Statement::Check& check : statement.checks) {
            Term fails = subject.store.is_zero(check.holds);
            for (const auto& premise : check.given)
                fails = subject.store.both(fails, premise.holds);
            if (!bench.is_true(fails)) continue;
            Counterexample found = replay.story;
            found.failure = check.failure;
            if (check.pc) found.source = subject.line_at(run.door, *check.pc);
            if (!found.source && run.door.function != nullptr) {
                found.source = subject.locator.line_of(run.door.function->definition);
            }
            for (const auto& [variable, value] : scenario.rigid) {
                const std::string& name = subject.store.name(variable);
                found.values.push_back({name.substr(0, name.find('#')), "", describe_word(value)});
            }
            found.values.append_range(bench.witnesses);
            return found;
        }
    }
    return std::nullopt;
}

}  // namespace assay::check::contract
