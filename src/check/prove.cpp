#include "check/prove.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <variant>

#include "base/clock.hpp"
#include "base/parallel.hpp"
#include "check/cache/prove_key.hpp"
#include "check/clauses/clauses.hpp"
#include "check/engine.hpp"
#include "check/excerpts.hpp"
#include "check/foundry/forge_settings.hpp"
#include "check/foundry/foundry.hpp"
#include "check/invariant/invariant.hpp"
#include "check/machine/forked_chain.hpp"
#include "check/machine/outside.hpp"
#include "check/search/literals.hpp"
#include "check/testimony.hpp"
#include "lang/clauses.hpp"

namespace assay::check {
namespace {

constexpr unsigned fuzz_calls_on_a_fork = 200;
constexpr const char* interrupted = "interrupted";

/// A test contract within one excerpt of the project. The first test to run explores its start.
struct Stage {
    Stage(project::Project seen, const project::Contract& original, const Outside& machine,
          const project::Project& whole)
        : project(std::move(seen)), contract(copy_in(project, original)), outside(machine, whole) {}

    const project::Project project;
    const project::Contract& contract;
    Outside outside;
    std::once_flag once;
    std::unique_ptr<const ExploredStart> start;
    std::string obstacle;
    solve::Vouchers vouchers;
};

/// What the tests of one contract share, by breadth and by whether they are Forge's own. The last
/// to end frees the stages.
struct Suite {
    std::mutex mutex;
    std::map<std::pair<Breadth, bool>, Stage> stages;
    std::map<Breadth, Hash> fingerprints;
    std::atomic<size_t> tests_left = 0;
};

void decide(const ExploredStart& start, const project::Test& test, const Effort& effort,
            const Conduct& conduct, Result& result) {
    const auto reading = flag_reading_for(*start.start());
    if (test.is_invariant() && reading) {
        result.reason = "a DSTest invariant needs the storage layout of solc 0.5.13 or later";
        return;
    }
    if (test.is_invariant()) return decide_invariant(start, test, effort, conduct, result);
    std::vector<Invocation> calls{test_call_of(*start.start(), *test.function)};
    calls[0].conduct = conduct;
    if (const auto difference = difference_from_forge(*start.start(), calls[0])) {
        result.reason = *difference;
        return;
    }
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
          key_(key_for("test", options)),
          excerpts_(project),
          outside_(project.root, options.settings.is_on("ffi"), options.effort.stop) {
        outside_.hides_variables = options.settings.is_on("no-env");
        outside_.chain = options.chain;
        if (!tests.empty()) outside_.settings = project::read_test_settings(project.root);
        for (const project::Test& test : tests) ++suites_[test.contract].tests_left;
    }

    Result run(const project::Test& test) {
        Suite& suite = suites_.at(test.contract);
        std::optional<Result> result = recall(suite, test);
        for (const Breadth breadth : all_breadths) {
            if (result) break;
            // Any of the project's contracts may turn up on a chain, or come from a command.
            const bool needs_all = options_.chain != nullptr || options_.settings.is_on("ffi");
            if (!needs_all || breadth == Breadth::all) result = run_within(breadth, suite, test);
        }
        if (--suite.tests_left == 0) suite.stages.clear();
        return *std::move(result);
    }

private:
    Key key_of(Suite& suite, const project::Test& test, Breadth breadth) const {
        const std::scoped_lock lock(suite.mutex);
        const auto [entry, is_new] = suite.fingerprints.try_emplace(breadth);
        if (is_new) entry->second = excerpts_.fingerprint(*test.contract, breadth);
        return key_->with(entry->second, outside_.settings, test.function->canonical());
    }

    std::optional<Result> recall(Suite& suite, const project::Test& test) const {
        if (!key_) return std::nullopt;
        const auto stands = [&](const Inquiry& inquiry) {
            return outside_.answers_alike(inquiry, project_);
        };
        for (const Breadth breadth : all_breadths) {
            auto entry = options_.cache->find(key_of(suite, test, breadth));
            if (entry && std::ranges::all_of(entry->inquiries, stands))
                return std::move(entry->results.at(0));
        }
        return std::nullopt;
    }

    Stage& stage_of(Suite& suite, const project::Test& test, Breadth breadth) const {
        const std::scoped_lock lock(suite.mutex);
        const std::pair kind(breadth, test.is_forges());
        if (!suite.stages.contains(kind)) {
            suite.stages.try_emplace(kind, excerpts_.around(*test.contract, breadth),
                                     *test.contract, outside_, project_);
        }
        return suite.stages.at(kind);
    }

    /// Nothing if a test of its contract names a contract that the excerpt lacks.
    std::optional<Result> run_within(Breadth breadth, Suite& suite, const project::Test& test) {
        Stage& stage = stage_of(suite, test, breadth);
        if (stage.outside.has_missed_contract()) return std::nullopt;
        const size_t index = test.function - test.contract->functions.data();
        Result result = run_on(stage, {&stage.contract, &stage.contract.functions[index]});
        if (stage.outside.has_missed_contract()) return std::nullopt;
        const std::vector<Inquiry> inquiries = stage.outside.inquiries();
        const bool may_show_secret =
            !result.logs.empty() &&
            std::ranges::contains(inquiries, Inquiry::About::variable, &Inquiry::about);
        if (key_ && !options_.effort.stop.stop_requested() && !may_show_secret)
            options_.cache->keep(key_of(suite, test, breadth), {{result}, inquiries});
        return result;
    }

    Result run_on(Stage& stage, const project::Test& test) {
        Clock::time_point began = Clock::now();
        Result result = undecided_result(stage.project, test);
        try {
            Effort effort = options_.effort;
            // Nearly every random call costs the node a request.
            if (options_.chain != nullptr && !effort.fuzz_calls)
                effort.fuzz_calls = fuzz_calls_on_a_fork;
            Conduct conduct{.reverts_fail = test.is_forges()};
            options_.settings.apply(stage.project, *test.contract, test.function, effort, conduct);
            if (result.name.starts_with("testFail")) {
                result.reason = "testFail* is not supported, as under Forge; use vm.expectRevert";
            } else if (!effort.stop.stop_requested()) {
                // Time spent waiting for another test's set-up is not this one's.
                if (!prepare(stage, test)) began = Clock::now();
                result.reason = stage.obstacle;
                if (stage.start) decide_and_sign(stage, test, effort, conduct, result);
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
        result.seconds = seconds_since(began);
        return result;
    }

    void decide_and_sign(const Stage& stage, const project::Test& test, const Effort& effort,
                         const Conduct& conduct, Result& result) {
        Testimony testimony(effort, lane_);
        Result decided;
        testimony.hear([&](const Effort& heard) {
            decided = result;
            decide(*stage.start, test, heard, conduct, decided);
        });
        testimony.vouch(stage.vouchers);
        testimony.sign(decided);
        result = std::move(decided);
        if (lane_ != nullptr && !effort.stop.stop_requested()) {
            lane_->report(std::array{std::pair(&result, &testimony.theorems())});
        }
    }

    /// Says whether this call did the work.
    bool prepare(Stage& stage, const project::Test& test) {
        bool did_work = false;
        std::call_once(stage.once, [&] {
            did_work = true;
            auto start = start_of(stage.project, test, stage.outside);
            if (!start) {
                stage.obstacle = start.error();
                return;
            }
            start->coverage = options_.coverage;
            Effort effort;
            for (Invocation& call : start->calls) {
                effort = options_.effort;
                options_.settings.apply(stage.project, stage.contract, call.function, effort,
                                        call.conduct);
            }
            Testimony testimony(effort);
            stage.start =
                std::make_unique<ExploredStart>(std::make_shared<const Start>(*std::move(start)),
                                                literals_of(stage.project), testimony.effort());
            stage.vouchers = testimony.vouchers();
        });
        return did_work;
    }

    const project::Project& project_;
    const ProveOptions& options_;
    lean::Lane* lane_;
    std::optional<Key> key_;
    Excerpts excerpts_;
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
