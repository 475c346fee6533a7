#include "check/prove.hpp"

#include <fmt/format.h>

#include <iostream>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/effort_flags.hpp"
#include "cli/fork_flags.hpp"
#include "cli/halmos_options.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "cli/proof_cache.hpp"
#include "cli/report_flags.hpp"
#include "cli/verdict_status.hpp"
#include "project/host.hpp"
#include "project/load.hpp"
#include "report/forge_test.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "report/lcov.hpp"
#include "report/progress.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;
using Results = std::vector<check::Result>;

constexpr std::string_view other_ways =
    "help: `--function test` proves Forge's own tests, and `assay audit` needs no tests\n";

size_t longest_name(const std::vector<project::Test>& tests) {
    // Clauses are not known yet, and are named by their functions. Most fit in this.
    size_t longest = 16;
    for (const project::Test& test : tests) {
        const auto& functions = test.contract->functions;
        const std::string& name = test.function->name;
        const bool is_overloaded =
            std::ranges::count(functions, name, &project::Function::name) > 1;
        longest = std::max(longest, (is_overloaded ? test.function->canonical() : name).size());
    }
    return longest;
}

class Prove final : public Command {
public:
    Usage usage() override {
        Usage usage{"prove",
                    "Prove a project's check_*, prove_* and invariant_* tests, and its clauses",
                    {{"PATH", &path_, "A Foundry project or one .sol file (default: this folder)"},
                     {"--contract", &options_.filter.contracts,
                      "Only this contract; may be repeated", "NAME"},
                     {"-mt,--match-test", &options_.filter.pattern, "Only tests whose name matches",
                      "REGEX"},
                     solc_option(solc_),
                     {"--lean", &uses_lean_,
                      "Write what stays unknown as Lean theorems in proofs/; check their proofs"},
                     {"--explain", &options_.explains,
                      "Say what each clause's proof uses, and which clauses say nothing"},
                     json_option(json_),
                     {"--junit", &junit_file_, "Write the results as JUnit XML", "FILE"},
                     {"--forge-tests", &tests_folder_,
                      "Write each counterexample as a Foundry test, into test/assay for example",
                      "FOLDER"}}};
        usage = reports_.added_to(effort_.added_to(usage));
        usage.options.append_range(fork_.options());
        halmos_.declare(usage.options);
        return usage;
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Every test and clause of the project in this folder", "assay prove"},
                {"Some tests of one file, with more time",
                 "assay prove test/Vault.t.sol --match-test roundTrip --timeout 300"},
                {"Keep each counterexample as a test that Forge runs",
                 "assay prove --forge-tests test/assay"}};
    }

    ExitStatus run() override {
        const Interrupt interrupt;
        options_.effort = effort_.settle(interrupt.token());
        settle_options();
        const Clock::time_point began = Clock::now();
        project::Project project = load();
        const double compiling = seconds_since(began);
        const std::vector<project::Test> tests = project::find_tests(project, options_.filter);
        project.warnings.append_range(options_.settings.review(project, tests));
        for (const std::string& warning : project.warnings) warn(warning);

        report::Terminal terminal(std::cout, {report::wants_colour(stdout), longest_name(tests),
                                              options_.settings.is_on("verbose"), &project});
        const auto cache = open_proof_cache(fork_.is_uncached(), options_.effort, {project.root});
        options_.cache = cache.get();
        const Clock::time_point start = Clock::now();
        const Results results = prove(project, tests.size(), terminal);
        const double taken = seconds_since(start);
        if (json_) {
            std::cout << report::to_json(results, project.warnings, taken) << '\n';
        } else {
            terminal.finish(results, taken);
            if (results.empty() && !options_.effort.stop.stop_requested()) std::cout << other_ways;
        }
        if (options_.settings.is_on("statistics")) {
            std::cerr << fmt::format("compiling: {:.2f}s, proving: {:.2f}s\n", compiling, taken);
        }
        write_files(project, results, taken);
        return exit_status(results);
    }

private:
    void settle_options() {
        check::Settings& settings = options_.settings;
        settings.timeout_is_stated = effort_.states_timeout();
        options_.jobs = effort_.jobs();
        options_.chain = fork_.open(options_.effort.stop);
        if (path_ && halmos_.value("root")) throw InputError("give PATH or --root, not both");
        if (!path_) path_ = halmos_.value("root").value_or(".");
        if (uses_lean_) options_.lean_folder = project::root_of(*path_) / "proofs";
        if (halmos_.value("coverage-output")) options_.coverage = &coverage_;

        settings.command_line = halmos_.given();
        const fs::path usual = project::root_of(*path_) / "halmos.toml";
        if (const auto named = halmos_.value("config"); named || fs::is_regular_file(usual)) {
            settings.file = project::read_halmos_config(named.value_or(usual));
        }
        settings.select(options_.filter);
    }

    /// An empty project if the compiler is interrupted.
    project::Project load() {
        const std::stop_token& stop = options_.effort.stop;
        try {
            project::LoadOptions loading{
                .solc = solc_, .on_compile = announce_compiling, .stop = stop};
            project::Project project = project::load(*path_, loading);
            loading.unoptimised = true;
            options_.load_unoptimised = [path = *path_, loading] {
                return project::load(path, loading);
            };
            return project;
        } catch (const InputError&) {
            if (!stop.stop_requested()) throw;
            options_.filter = {};
            return {.warnings = {"interrupted while compiling"}};
        }
    }

    Results prove(const project::Project& project, size_t count, report::Terminal& terminal) {
        report::ProgressBar progress(stderr, count, "tests");
        const bool shows_progress = !options_.settings.is_on("no-status");
        std::vector<std::string> running;
        const auto show_progress = [&](size_t done) {
            if (shows_progress && !running.empty()) progress.show(done, running.front());
        };
        size_t done = 0;
        options_.on_start = [&](const project::Test& test) {
            running.push_back(test.function->name);
            show_progress(done);
        };
        return check::prove(project, options_, [&](check::Result& result) {
            if (result.counterexample && tests_folder_) write_test(project, result);
            const auto finished = std::ranges::find(running, result.name);
            if (finished != running.end()) running.erase(finished);
            progress.erase();
            if (!json_) terminal.add(result);
            show_progress(++done);
        });
    }

    void write_test(const project::Project& project, check::Result& result) const {
        const auto file = report::write_forge_test(
            result, fs::weakly_canonical(fs::absolute(*tests_folder_)), project);
        if (file) {
            result.counterexample->rerun =
                "forge test --match-path " + report::quoted_for_shell(*file) + fork_.for_forge();
        } else {
            result.counterexample->why_no_rerun = file.error();
        }
    }

    void write_files(const project::Project& project, const Results& results,
                     double seconds) const {
        reports_.write({"prove", results, seconds, &project});
        if (junit_file_) project::write_file(*junit_file_, report::to_junit(results, seconds));
        if (const auto file = halmos_.value("json-output")) {
            const bool is_minimal = options_.settings.is_on("minimal-json-output");
            project::write_file(*file, report::to_halmos_json(results, is_minimal) + "\n");
        }
        if (const auto file = halmos_.value("coverage-output")) {
            project::write_file(*file, report::to_lcov(coverage_.lines(project)));
        }
    }

    std::optional<std::string> path_;
    std::optional<std::string> solc_;
    check::ProveOptions options_;
    EffortFlags effort_;
    ReportFlags reports_;
    ForkFlags fork_;
    HalmosOptions halmos_;
    bool uses_lean_ = false;
    bool json_ = false;
    std::optional<std::string> junit_file_;
    std::optional<std::string> tests_folder_;
    check::Coverage coverage_;
};

}  // namespace

std::unique_ptr<Command> prove_command() { return std::make_unique<Prove>(); }

}  // namespace assay::cli
