#include "check/build/build.hpp"

#include <iostream>

#include "base/atomic_file.hpp"
#include "base/clock.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/effort_flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "cli/proof_cache.hpp"
#include "cli/report_flags.hpp"
#include "cli/verdict_status.hpp"
#include "report/artifact.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

struct Artifacts {
    fs::path solidity;
    fs::path json;
    fs::path bytecode;

    Artifacts(const fs::path& folder, const std::string& name)
        : solidity(folder / (name + ".sol")),
          json(folder / (name + ".json")),
          bytecode(folder / (name + ".bin")) {}

    /// Only what an earlier build wrote may be replaced.
    void check_replaceable() const {
        const auto refuse = [](const fs::path& file) {
            throw InputError(file.string() +
                             ": was not written by `assay build`; move it, or pass --out");
        };
        if (fs::exists(solidity) && !read_file(solidity).contains(lang::spec::generated_mark))
            refuse(solidity);
        if (fs::exists(json) && !report::is_artifact(read_file(json))) refuse(json);
        if (fs::exists(bytecode) && !fs::exists(json) && !fs::exists(solidity)) refuse(bytecode);
    }
};

class Build final : public Command {
public:
    Usage usage() override {
        return reports_.added_to(effort_.added_to(
            {"build",
             "Compile a contract specification to Solidity, and prove the resulting bytecode",
             {{"FILE", &file_, "A .spec file", "", true},
              {"-o,--out", &folder_, "Where the artifacts go (default: build, beside FILE)",
               "FOLDER"},
              {"--optimize", &optimises_, "Turn the compiler's optimiser on; needs Forge"},
              {"--print", &only_prints_, "Print the Solidity, and neither prove nor write it"},
              solc_option(solc_),
              {"--lean", &uses_lean_,
               "Write what stays unknown as Lean theorems in proofs/; check their proofs"},
              {"--explain", &options_.explains, "Say what each proof needs"},
              no_cache_option(is_uncached_),
              json_option(json_),
              {"-v,--verbose", &is_verbose_, "Show whole traces"}}}));
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Write the Solidity and its bytecode, once proved",
                 "assay build token.spec --out build"},
                {"Only read the Solidity", "assay build token.spec --print"}};
    }

    ExitStatus run() override {
        const Interrupt interrupt;
        if (only_prints_ && json_) throw InputError("give --print or --json, not both");
        options_.effort = effort_.settle(interrupt.token());
        options_.jobs = effort_.jobs();
        const fs::path home = fs::path(file_).parent_path();
        if (uses_lean_) options_.lean_folder = home / "proofs";

        check::SpecBuild build(file_);
        if (only_prints_) {
            std::cout << report::printable_lines(build.solidity());
            return exit_passed;
        }
        build.compile({.solc = solc_, .on_compile = announce_compiling, .stop = interrupt.token()},
                      optimises_);
        const Artifacts artifacts(folder_.value_or(home / "build"), build.contract().name);
        artifacts.check_replaceable();

        const project::Project project = build.with_spec();
        const auto cache =
            open_proof_cache(is_uncached_, options_.effort, {project::root_of(file_)});
        options_.cache = cache.get();
        const Clock::time_point began = Clock::now();
        const std::vector<check::Result> results = build.prove(options_);
        const double taken = seconds_since(began);
        const std::string proof = report::to_json(results, project.warnings, taken);
        const bool is_proved = check::fold(results) == check::Verdict::proved;
        if (is_proved) {
            write_atomically(artifacts.solidity, build.solidity());
            write_atomically(artifacts.bytecode, to_hex(build.contract().creation.bytes) + "\n");
            write_atomically(artifacts.json, report::to_artifact(project, build.contract(), proof));
        }
        if (json_) {
            std::cout << proof << '\n';
        } else {
            show_results(results, taken, is_verbose_);
        }
        (json_ ? std::cerr : std::cout) << report::printable(outcome(artifacts, is_proved)) << '\n';
        reports_.write({"build", results, taken, &project});
        if (is_proved) return exit_passed;
        // A bound that the user has stated is still no proof.
        return exit_status(results) == exit_failed ? exit_failed : exit_undecided;
    }

private:
    static std::string outcome(const Artifacts& artifacts, bool is_proved) {
        const std::string json = artifacts.json.string();
        if (is_proved)
            return "Wrote " + artifacts.solidity.string() + ", " + json + " and " +
                   artifacts.bytecode.string();
        return "Not built: nothing is written until every obligation is proved" +
               (fs::exists(json) ? "; " + json + " is from an earlier build" : "");
    }

    std::string file_;
    std::optional<std::string> folder_;
    std::optional<std::string> solc_;
    check::ProveOptions options_;
    EffortFlags effort_;
    ReportFlags reports_;
    bool optimises_ = false;
    bool only_prints_ = false;
    bool uses_lean_ = false;
    bool is_uncached_ = false;
    bool json_ = false;
    bool is_verbose_ = false;
};

}  // namespace

std::unique_ptr<Command> build_command() { return std::make_unique<Build>(); }

}  // namespace assay::cli
