#include "check/invariant/invariant.hpp"

#include <algorithm>

#include "check/foundry/forge_settings.hpp"
#include "check/invariant/targets.hpp"
#include "check/sequence/decide.hpp"

namespace assay::check {
namespace {

void merge(Findings& all, Findings part) {
    all.counterexample = std::move(part.counterexample);
    if (!all.doubt) all.doubt = std::move(part.doubt);
    if (!all.no_proof) all.no_proof = std::move(part.no_proof);
    all.assumptions.merge(part.assumptions);
    all.fuzzed_calls += part.fuzzed_calls;
    for (Bound& bound : part.bounds) {
        const auto same = std::ranges::find(all.bounds, bound.what, &Bound::what);
        if (same == all.bounds.end()) {
            all.bounds.push_back(std::move(bound));
        } else if (bound.limit < same->limit) {
            *same = std::move(bound);
        }
    }
}

void set_conduct(System& system, Conduct conduct, bool moves_may_not_revert) {
    system.claim.conduct = conduct;
    conduct.reverts_fail = moves_may_not_revert;
    for (Invocation& move : system.moves) move.conduct = conduct;
    if (!system.moves_of_new_contract) return;
    system.moves_of_new_contract = [conduct, plain = system.moves_of_new_contract](
                                       const Address& address, ByteView code) {
        std::vector<Invocation> moves = plain(address, code);
        for (Invocation& move : moves) move.conduct = conduct;
        return moves;
    };
}

/// Forge calls `afterInvariant` only after a whole run, and it may rely on that. So it is shown to
/// pass after every sequence, but a short one after which it fails refutes nothing.
Findings decide_afterword(Runner& runner, System system, const project::Function& afterword,
                          const symbolic::State& state) {
    system.other_claims.push_back(system.claim);
    system.claim.function = &afterword;
    Findings findings = decide_system(runner, system, state);
    if (const auto found = std::exchange(findings.counterexample, std::nullopt)) {
        if (found->calls.back().is_move) return {.counterexample = found};
        findings.doubt =
            "afterInvariant fails after some sequences, which may be shorter than Forge's";
    }
    return findings;
}

}  // namespace

std::expected<System, std::string> invariant_system(Runner& runner, const project::Test& test,
                                                    const symbolic::State& state,
                                                    const Conduct& conduct) {
    auto system = system_of(runner, test, state);
    if (!system) return system;
    if (const auto difference = difference_from_forge(*runner.start, system->claim))
        return std::unexpected(*difference);
    set_conduct(*system, conduct, fails_on_revert(*runner.start, system->claim));
    return system;
}

void decide_invariant(const ExploredStart& start, const project::Test& test, const Effort& effort,
                      const Conduct& conduct, Result& result) {
    const solve::Limits limits = limits_from_now(effort);
    Findings findings = start.findings();
    // Each state that `setUp` can end in has its own targets, and its own proof.
    for (auto states = start.states(); !states.empty(); states = states.subspan(1)) {
        if (findings.counterexample || findings.dead_end) break;
        symbolic::Theory theory = start.theory();
        Effort own_effort = effort;
        // The fuzzer could end up in another of them, with the targets of this one.
        if (start.states().size() > 1) own_effort.fuzz_calls = 0;
        Runner runner(theory, start.start(), own_effort);
        runner.limits =
            symbolic::within(limits, (limits.deadline - solve::Clock::now()) / std::ssize(states));
        symbolic::State state = states.front();
        if (state.path.check(theory, runner.limits).status == solve::Status::Unsat) continue;
        const auto system = invariant_system(runner, test, state, conduct);
        merge(findings,
              system ? decide_system(runner, *system, state) : Findings{.doubt = system.error()});
        const project::Function* afterword = test.contract->find_function("afterInvariant()");
        if (system && afterword != nullptr && !findings.counterexample && !findings.doubt) {
            merge(findings, decide_afterword(runner, *system, *afterword, state));
        }
    }
    report_findings(std::move(findings), result);
}

}  // namespace assay::check
