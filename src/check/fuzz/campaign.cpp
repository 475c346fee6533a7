#include "check/fuzz/campaign.hpp"

#include <variant>

#include "base/parallel.hpp"
#include "check/foundry/forge_settings.hpp"
#include "check/foundry/foundry.hpp"
#include "check/fuzz/fuzzer.hpp"
#include "check/invariant/invariant.hpp"
#include "check/machine/outside.hpp"
#include "check/search/literals.hpp"

namespace assay::check {
namespace {

constexpr uint64_t default_calls = 20'000;
/// Unless the user has asked for a number of calls.
constexpr double longest_seconds = 3;

void fuzz(const System& system, Effort effort, Result& result) {
    if (!effort.fuzz_calls) effort.timeout_seconds = longest_seconds;
    const solve::Limits limits = limits_from_now(effort);
    Fuzzer fuzzer(system, effort.seed.value_or(0), limits);
    fuzzer.run(effort.fuzz_calls.value_or(default_calls));
    result.fuzzed_calls = fuzzer.calls();
    result.counterexample = std::move(fuzzer.counterexample);
    if (result.counterexample) {
        result.verdict = Verdict::refuted;
    } else if (fuzzer.calls() == 0) {
        result.reason = "the fuzzer did not get past the constructor and setUp";
    }
}

class Campaign {
public:
    Campaign(const project::Project& project, const ProveOptions& options)
        : project_(project),
          options_(options),
          literals_(literals_of(project)),
          outside_(project.root, false, options.effort.stop) {
        outside_.hides_variables = options.settings.is_on("no-env");
        outside_.settings = project::read_test_settings(project.root);
    }

    void run(const project::Test& test, Result& result) {
        Effort effort = options_.effort;
        Conduct conduct{.reverts_fail = test.is_forges()};
        options_.settings.apply(project_, *test.contract, test.function, effort, conduct);
        auto planned = start_of(project_, test, outside_);
        if (!planned) {
            result.reason = planned.error();
            return;
        }
        const auto start = std::make_shared<const Start>(*std::move(planned));
        if (!test.is_invariant()) {
            System system{.start = start, .claim = test_call_of(*start, *test.function)};
            system.claim.conduct = conduct;
            result.reason = difference_from_forge(*start, system.claim).value_or("");
            if (!result.reason.empty()) return;
            return fuzz(system, effort, result);
        }
        const ExploredStart explored(start, literals_, effort);
        // In another state than the one whose targets it has, the fuzzer could raise a false alarm.
        if (explored.states().size() != 1) {
            result.reason = "setUp does not end in exactly one state";
            return;
        }
        symbolic::Theory theory = explored.theory();
        Runner runner(theory, start, effort);
        runner.limits = limits_from_now(effort);
        const auto system = invariant_system(runner, test, explored.states().front(), conduct);
        if (system) return fuzz(*system, effort, result);
        result.reason = system.error();
    }

private:
    const project::Project& project_;
    const ProveOptions& options_;
    symbolic::FindLiterals literals_;
    Outside outside_;
};

}  // namespace

std::vector<Result> fuzz_tests(const project::Project& project,
                               std::span<const project::Test> tests, const ProveOptions& options) {
    Campaign campaign(project, options);
    std::vector<Result> results(tests.size());
    for_each_in_parallel<std::monostate>(tests.size(), options.jobs, [&](auto, size_t index) {
        results[index] = undecided_result(project, tests[index]);
        campaign.run(tests[index], results[index]);
    });
    return results;
}

}  // namespace assay::check
