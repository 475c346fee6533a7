#include "check/engine.hpp"

#include "base/clock.hpp"
#include "check/fuzz/companion.hpp"
#include "check/machine/forked_chain.hpp"

namespace assay::check {
namespace {

using symbolic::State;

/// Runs the obligation's calls from `first` on.
std::vector<State> run_calls(symbolic::Theory& theory, const Obligation& obligation, size_t first,
                             std::vector<State> states, const Effort& effort, Findings& findings,
                             Companion* companion = nullptr) {
    const solve::Limits limits = companion ? companion->solver_limits() : limits_from_now(effort);
    for (size_t step = first; step < obligation.call_count(); ++step) {
        if (findings.counterexample || findings.dead_end || states.empty()) break;
        const bool is_last = step + 1 == obligation.call_count() && !obligation.calls.empty();
        Search search(theory, obligation, step, effort, limits, findings);
        search.companion = companion;
        states = search.run(std::move(states), !is_last);
    }
    return states;
}

Verdict verdict_of(const Findings& findings) {
    if (findings.counterexample) return Verdict::refuted;
    if (findings.doubt) return Verdict::unknown;
    if (findings.dead_end) return Verdict::vacuous;
    return findings.bounds.empty() ? Verdict::proved : Verdict::bounded;
}

}  // namespace

solve::Limits limits_from_now(const Effort& effort) {
    return {.deadline = Clock::now() + from_seconds(effort.timeout_seconds),
            .stop = effort.stop,
            .externals = effort.externals};
}

void report_findings(Findings findings, Result& result) {
    result.verdict = verdict_of(findings);
    result.fuzzed_calls = findings.fuzzed_calls;
    result.reverts = std::move(findings.reverts);
    result.logs = std::move(findings.logs);
    result.counterexample = std::move(findings.counterexample);
    if (result.counterexample) return;
    result.reason =
        findings.doubt.value_or(findings.dead_end.value_or(findings.no_proof.value_or("")));
    result.bounds = std::move(findings.bounds);
    result.assumptions.assign_range(findings.assumptions);
}

ExploredStart::ExploredStart(std::shared_ptr<const Start> start, symbolic::FindLiterals literals,
                             const Effort& effort)
    : start_(std::move(start)), theory_(std::move(literals)) {
    theory_.chain = chain_of(*start_);
    State empty;
    empty.machine.block.gas_limit = Natural{block_gas_limit};
    states_ = run_calls(theory_, {.start = start_}, 0, {empty}, effort, findings_);
    for (State& state : states_) {
        // A witness belongs to this store, and remembers what it is asked.
        state.path.witness = nullptr;
        state.path.standing = symbolic::Path::Standing::unchecked;
    }
}

void ExploredStart::decide(std::vector<Invocation> calls, const Effort& effort,
                           Result& result) const {
    symbolic::Theory theory = theory_;
    Findings findings = findings_;
    std::optional<Companion> companion;
    if (calls.size() == 1) {
        companion.emplace(System{.start = start_, .claim = calls[0]}, effort,
                          limits_from_now(effort));
    }
    run_calls(theory, {start_, std::move(calls)}, start_->calls.size(), states_, effort, findings,
              companion ? &*companion : nullptr);
    if (companion && !findings.counterexample) {
        findings.counterexample = companion->finish(findings.doubt || !findings.bounds.empty());
        findings.fuzzed_calls = companion->calls();
    }

    report_findings(std::move(findings), result);
}

}  // namespace assay::check
