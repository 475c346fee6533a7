#include "check/prove.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <variant>

#include "base/parallel.hpp"
#include "check/engine.hpp"
#include "check/foundry.hpp"
#include "check/invariant/invariant.hpp"
#include "check/literals.hpp"

namespace assay::check {
namespace {

using Clock = std::chrono::steady_clock;

/// What the tests of one contract share. The first to run explores it, and the last frees it.
struct Suite {
    std::once_flag once;
    std::unique_ptr<const ExploredStart> start;
    std::string obstacle;
    std::atomic<size_t> tests_left = 0;
};

class Prover {
public:
    Prover(const project::Project& project, const Effort& effort,
           std::span<const project::Test> tests)
        : project_(project), effort_(effort), literals_(literals_of(project)) {
        for (const project::Test& test : tests) ++suites_[test.contract].tests_left;
    }

    Result run(const project::Test& test) {
        Clock::time_point began = Clock::now();
        Result result{.contract = test.contract->name,
                      .name = test.function->name,
                      .source = Locator(project_).line_of(test.function->definition)};
        Suite& suite = suites_.at(test.contract);
        try {
            // Time spent waiting for another test's set-up is not this one's.
            if (!prepare(suite, *test.contract)) began = Clock::now();
            result.reason = suite.obstacle;
            if (suite.start && test.is_invariant()) {
                decide_invariant(*suite.start, test, effort_, result);
            } else if (suite.start) {
                suite.start->decide({call_of(*test.contract, *test.function)}, effort_, result);
            }
        } catch (const std::bad_alloc&) {
            result.reason = "out of memory";
        } catch (const std::exception& error) {
            result.reason = std::string("internal error: ") + error.what();
        }
        if (--suite.tests_left == 0) suite.start.reset();
        result.seconds = std::chrono::duration<double>(Clock::now() - began).count();
        return result;
    }

private:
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
            suite.start = std::make_unique<ExploredStart>(
                std::make_shared<const Start>(*std::move(start)), literals_, effort_);
        });
        return did_work;
    }

    const project::Project& project_;
    const Effort& effort_;
    symbolic::FindLiterals literals_;
    std::map<const project::Contract*, Suite> suites_;
};

/// Clauses are claims too, so a project that has them is not proved by its tests alone.
std::vector<Result> unchecked_clauses(const project::Project& project,
                                      const project::TestFilter& filter) {
    std::vector<Result> results;
    if (filter.pattern) return results;
    const auto is_selected = [&](const project::Contract& contract) {
        const auto names = [&](const std::string& name) {
            return std::ranges::contains(project.find_contracts(name), &contract);
        };
        const auto role = project.sources[contract.definition.source].role;
        return role != project::Source::Role::dependency &&
               (filter.contracts.empty() || std::ranges::any_of(filter.contracts, names));
    };
    for (const project::Contract& contract : project.contracts) {
        if (!is_selected(contract)) continue;
        const project::SourceRange& range = contract.definition;
        const std::string_view text = project.sources[range.source].text;
        const std::string_view body = text.substr(range.offset, range.length);
        const auto is_used = [&](const std::string& tag) {
            return contract.devdoc.contains(tag) || body.contains("@" + tag);
        };
        const std::array<std::string, 5> tags{"custom:invariant", "custom:requires", "custom:guard",
                                              "custom:ensures", "custom:modifies"};
        if (std::ranges::none_of(tags, is_used)) continue;
        results.push_back({.kind = ClaimKind::clause,
                           .contract = contract.name,
                           .name = "clauses",
                           .source = Locator(project).line_of(range),
                           .reason = "clauses are not supported"});
    }
    return results;
}

}  // namespace

std::vector<Result> prove(const project::Project& project, const ProveOptions& options,
                          const OnResult& on_result) {
    const std::vector<project::Test> tests = project::find_tests(project, options.filter);
    Prover prover(project, options.effort, tests);
    std::vector<Result> results(tests.size());
    std::mutex mutex;
    for_each_in_parallel<std::monostate>(tests.size(), options.jobs, [&](auto, size_t index) {
        results[index] = prover.run(tests[index]);
        const std::scoped_lock lock(mutex);
        on_result(results[index]);
    });
    for (Result& result : unchecked_clauses(project, options.filter)) {
        on_result(results.emplace_back(std::move(result)));
    }
    return results;
}

}  // namespace assay::check
