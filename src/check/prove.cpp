#include "check/prove.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <variant>

#include "base/parallel.hpp"
#include "check/clauses/clauses.hpp"
#include "check/engine.hpp"
#include "check/foundry/foundry.hpp"
#include "check/invariant/invariant.hpp"
#include "check/machine/forked_chain.hpp"
#include "check/machine/outside.hpp"
#include "check/search/literals.hpp"
#include "check/testimony.hpp"
#include "lang/clauses.hpp"

namespace assay::check {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned fuzz_calls_on_a_fork = 200;
constexpr const char* interrupted = "interrupted";

/// What the tests of one contract share. The first to run explores it, and the last frees it.
struct Suite {
    std::once_flag once;
    std::unique_ptr<const ExploredStart> start;
    std::string obstacle;
    solve::Vouchers vouchers;
    std::atomic<size_t> tests_left = 0;
};

void decide(const ExploredStart& start, const project::Test& test, const Effort& effort,
            const Conduct& conduct, Result& result) {
    const auto reading = flag_reading_for(*test.contract);
    if (test.is_invariant() && reading) {
        result.reason = "a DSTest invariant needs the storage layout of solc 0.5.13 or later";
        return;
    }
    if (test.is_invariant()) return decide_invariant(start, test, effort, conduct, result);
    std::vector<Invocation> calls{call_of(*test.contract, *test.function)};
    calls[0].conduct = conduct;
    if (reading) calls.push_back(*reading);
    start.decide(std::move(calls), effort, result);
}

class Prover {
public:
    Prover(const project::Project& project, const ProveOptions& options,
           std::span<const project::Test> tests, lean::Lane* lane)
        : project_(project),
          options_(options),
          lane_(lane),
          literals_(literals_of(project)),
          outside_(project.root, options.settings.is_on("ffi"), options.effort.stop) {
        outside_.hides_variables = options.settings.is_on("no-env");
        outside_.chain = options.chain;
        for (const project::Test& test : tests) ++suites_[test.contract].tests_left;
    }

    Result run(const project::Test& test) {
        Clock::time_point began = Clock::now();
        Result result = undecided_result(project_, test);
        Suite& suite = suites_.at(test.contract);
        try {
            Effort effort = options_.effort;
            // Nearly every random call costs the node a request.
            if (options_.chain != nullptr && !effort.fuzz_calls)
                effort.fuzz_calls = fuzz_calls_on_a_fork;
            Conduct conduct{.reverts_fail = test.is_forges()};
            options_.settings.apply(project_, *test.contract, test.function, effort, conduct);
            if (result.name.starts_with("testFail")) {
                result.reason = "testFail* is not supported, as under Forge; use vm.expectRevert";
            } else if (!effort.stop.stop_requested()) {
                // Time spent waiting for another test's set-up is not this one's.
                if (!prepare(suite, *test.contract)) began = Clock::now();
                result.reason = suite.obstacle;
                if (suite.start) decide_and_sign(suite, test, effort, conduct, result);
            }
        } catch (const symbolic::Stop& stop) {
            result.reason = stop.reason;
        } catch (const std::bad_alloc&) {
            result.reason = "out of memory";
        } catch (const std::exception& error) {
            result.reason = std::string("internal error: ") + error.what();
        }
        // An interruption looks like a time-out to the search, which may then name a bound.
        if (options_.effort.stop.stop_requested() && !passes(result) && !result.counterexample) {
            result.verdict = Verdict::unknown;
            result.reason = interrupted;
            result.bounds.clear();
            result.vouchers.clear();
        }
        if (options_.chain != nullptr) result.assumptions.push_back(options_.chain->assumption());
        if (--suite.tests_left == 0) suite.start.reset();
        result.seconds = std::chrono::duration<double>(Clock::now() - began).count();
        return result;
    }

private:
    void decide_and_sign(const Suite& suite, const project::Test& test, const Effort& effort,
                         const Conduct& conduct, Result& result) {
        Testimony testimony(effort, lane_);
        Result decided;
        testimony.hear([&](const Effort& heard) {
            decided = result;
            decide(*suite.start, test, heard, conduct, decided);
        });
        testimony.vouch(suite.vouchers);
        testimony.sign(decided);
        result = std::move(decided);
        if (lane_ != nullptr && !effort.stop.stop_requested()) {
            lane_->report(std::array{std::pair(&result, &testimony.theorems())});
        }
    }

    /// Says whether this call did the work.
    bool prepare(Suite& suite, const project::Contract& contract) {
        bool did_work = false;
        std::call_once(suite.once, [&] {
            did_work = true;
            auto start = start_of(project_, contract);
            if (!start) {
                suite.obstacle = start.error();
                return;
            }
            start->outside = &outside_;
            start->coverage = options_.coverage;
            Effort effort;
            for (Invocation& call : start->calls) {
                effort = options_.effort;
                options_.settings.apply(project_, contract, call.function, effort, call.conduct);
            }
            Testimony testimony(effort);
            suite.start = std::make_unique<ExploredStart>(
                std::make_shared<const Start>(*std::move(start)), literals_, testimony.effort());
            suite.vouchers = testimony.vouchers();
        });
        return did_work;
    }

    const project::Project& project_;
    const ProveOptions& options_;
    lean::Lane* lane_;
    symbolic::FindLiterals literals_;
    Outside outside_;
    std::map<const project::Contract*, Suite> suites_;
};

}  // namespace

Result undecided_result(const project::Project& project, const project::Test& test) {
    return {.contract = test.contract->name,
            .name = test.function->name,
            .source = Locator(project).line_of(test.function->definition),
            .signature = test.function->canonical(),
            .contract_file = project.sources[test.contract->definition.source].path};
}

std::vector<Result> prove(const project::Project& project, const ProveOptions& options,
                          const OnResult& on_result) {
    const std::vector<project::Test> tests = project::find_tests(project, options.filter);
    const lang::ProjectClauses clauses = lang::find_clauses(project);
    std::optional<lean::Lane> lane;
    if (options.lean_folder) lane.emplace(*options.lean_folder, options.effort.stop);
    Prover prover(project, options, tests, lane ? &*lane : nullptr);
    std::vector<Result> results(tests.size());
    std::mutex mutex;
    for_each_in_parallel<std::monostate>(tests.size(), options.jobs, [&](auto, size_t index) {
        if (options.on_start) {
            const std::scoped_lock lock(mutex);
            options.on_start(tests[index]);
        }
        results[index] = prover.run(tests[index]);
        const std::scoped_lock lock(mutex);
        on_result(results[index]);
    });
    results.append_range(clauses::prove_clauses(project, clauses, options, on_result));
    return results;
}

}  // namespace assay::check
