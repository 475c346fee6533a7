#include "check/invariant/invariant.hpp"

#include <algorithm>
#include <regex>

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

/// The lines of comment that stand just above a definition.
std::string comment_before(const project::Project& project, const project::SourceRange& range) {
    const std::string_view before =
        std::string_view(project.sources.at(range.source).text).substr(0, range.offset);
    size_t start = before.size();
    while (start > 0) {
        const size_t line = before.substr(0, start - 1).rfind('\n') + 1;
        const size_t first = before.find_first_not_of(" \t\r\n", line);
        if (first < start && before[first] != '/' && before[first] != '*') break;
        start = line;
    }
    return std::string(before.substr(start));
}

/// A `forge-config` comment of the test, or else of its contract, overrides foundry.toml.
bool fails_on_revert(const project::Project& project, const project::Test& test) {
    const std::regex setting(R"(forge-config:\s*default\.invariant\.fail.on.revert\s*=\s*(\w+))");
    for (const project::SourceRange& range :
         {test.function->definition, test.contract->definition}) {
        const std::string comment = comment_before(project, range);
        if (std::smatch found; std::regex_search(comment, found, setting))
            return found[1] == "true";
    }
    return project.fails_on_revert;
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

}  // namespace

std::expected<System, std::string> invariant_system(Runner& runner, const project::Test& test,
                                                    const symbolic::State& state,
                                                    const Conduct& conduct) {
    auto system = system_of(runner, test, state);
    if (system) set_conduct(*system, conduct, fails_on_revert(*runner.start->project, test));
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
    }
    // Forge calls it after a whole run, which has no counterpart among sequences of every length.
    if (test.contract->find_function("afterInvariant()") != nullptr && !findings.doubt) {
        findings.doubt = "afterInvariant is not supported";
    }
    report_findings(std::move(findings), result);
}

}  // namespace assay::check
