#include "check/invariant/invariant.hpp"

#include <algorithm>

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

void set_conduct(System& system, const Conduct& conduct) {
    system.claim.conduct = conduct;
    for (Invocation& move : system.moves) move.conduct = conduct;
    if (!system.moves_of_new_contract) return;
    system.moves_of_new_contract = [conduct, plain = system.moves_of_new_contract](
                                       const Address& address, ByteView code) {
        std::vector<Invocation> moves = plain(address, code);
        for (Invocation& move : moves) move.conduct = conduct;
        return moves;
    };
}

}  // namespace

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
        auto system = system_of(runner, test, state);
        if (system) set_conduct(*system, conduct);
        merge(findings,
              system ? decide_system(runner, *system, state) : Findings{.doubt = system.error()});
    }
    report_findings(std::move(findings), result);
}

}  // namespace assay::check
