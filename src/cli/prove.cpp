#include "check/prove.hpp"

#include <chrono>
#include <iostream>
#include <thread>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/solver_flags.hpp"
#include "cli/verdict_status.hpp"
#include "project/load.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

/// Keeps a deadline within what a clock can hold.
constexpr double longest_timeout = 1e9;

size_t longest_name(const std::vector<project::Test>& tests) {
    size_t longest = 0;
    for (const project::Test& test : tests) longest = std::max(longest, test.function->name.size());
    return longest;
}

class Prove final : public Command {
public:
    Usage usage() override {
        return solvers_.added_to(
            {"prove",
             "Prove a project's check_*, prove_* and invariant_* tests",
             {{"PATH", &path_, "A Foundry project or one .sol file (default: this folder)"},
              {"--contract", &options_.filter.contracts, "Only this contract; may be repeated",
               "NAME"},
              {"--match-test", &options_.filter.pattern, "Only tests whose name matches", "REGEX"},
              {"--timeout", &options_.effort.timeout_seconds,
               "The limit for each result; 0 means none (default: 60)", "SECONDS"},
              {"--loop", &options_.effort.loop_turns,
               "Turns of a loop to explore (default: up to 256, as time allows)", "N"},
              {"--length", &options_.effort.length,
               "Bytes to explore where each length needs its own path (default: 128)", "N"},
              {"--invariant-depth", &options_.effort.invariant_depth,
               "Calls to try before an invariant that has no proof (default: up to 8)", "N"},
              {"--fuzz-calls", &options_.effort.fuzz_calls,
               "Calls to fuzz for a result that the solver leaves open; 0 means none", "N"},
              {"--seed", &options_.effort.seed, "The fuzzer's seed (default: 0)", "N"},
              {"--jobs", &options_.jobs, "Threads (default: one for each core)", "N"},
              {"--solc", &solc_, "The compiler (default: solc on the PATH)", "FILE"},
              {"--json", &json_, "Print one JSON document, and nothing else"}}});
    }

    ExitStatus run() override {
        settle_limits();
        options_.effort.externals = solvers_.resolve();
        const project::Project project = project::load(
            path_, {.solc = solc_, .on_compile = [] { std::cerr << "Compiling...\n"; }});
        for (const std::string& warning : project.warnings) {
            std::cerr << "warning: " << report::printable(warning) << '\n';
        }
        report::Terminal terminal(std::cout, report::wants_colour(stdout),
                                  longest_name(project::find_tests(project, options_.filter)));

        const auto start = std::chrono::steady_clock::now();
        const auto results = check::prove(project, options_, [&](const check::Result& result) {
            if (!json_) terminal.add(result);
        });
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        if (json_) {
            std::cout << report::to_json(results, project.warnings, taken.count()) << '\n';
        } else {
            terminal.finish(results, taken.count());
        }
        return exit_status(results);
    }

private:
    void settle_limits() {
        double& timeout = options_.effort.timeout_seconds;
        if (!(timeout >= 0)) throw InputError("--timeout must be a number of seconds, 0 or more");
        if (timeout == 0 || timeout > longest_timeout) timeout = longest_timeout;
        if (options_.jobs == 0) throw InputError("--jobs must be at least 1");
    }

    std::string path_ = ".";
    std::optional<std::string> solc_;
    check::ProveOptions options_{.jobs = std::max(1U, std::thread::hardware_concurrency())};
    SolverFlags solvers_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> prove_command() { return std::make_unique<Prove>(); }

}  // namespace assay::cli
