#include "check/equiv/equiv.hpp"

#include <fmt/format.h>

#include <iostream>

#include "base/clock.hpp"
#include "check/cache/comparison.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/effort_flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "cli/proof_cache.hpp"
#include "cli/report_flags.hpp"
#include "cli/verdict_status.hpp"
#include "project/artifact.hpp"
#include "report/forge_test.hpp"
#include "report/json.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

class Equiv final : public Command {
public:
    Usage usage() override {
        const char* side = "File.sol:Contract, a compiler's artifact, or a file of code in hex";
        Usage usage = effort_.added_to(
            {"equiv",
             "Prove that two contracts behave the same",
             {{"A", &names_[0], side, "", true},
              {"B", &names_[1], "The same", "", true},
              {"--function", &options_.functions,
               "Only this name, signature, selector or `fallback`; may be repeated", "NAME"},
              {"--create", &options_.create, "Compare the constructors; hex is creation code"},
              {"--gas", &shows_gas_, "Show what each side spends on one path of each function"},
              {"--forge-tests", &tests_folder_, "Write each difference as a Foundry test",
               "FOLDER"},
              solc_option(solc_),
              no_cache_option(is_uncached_),
              json_option(json_),
              {"-v,--verbose", &is_verbose_, "Show all that the two do before they part"}}});
        std::erase_if(usage.options, [](const Option& option) {
            return option.name == "--invariant-depth" || option.name == "--fuzz-calls";
        });
        return reports_.added_to(usage);
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Two versions of a contract", "assay equiv src/Old.sol:Vault src/New.sol:Vault"},
                {"One function of a source and of bytecode",
                 "assay equiv src/Token.sol:Token deployed.hex --function transfer"}};
    }

    ExitStatus run() override {
        const Interrupt interrupt;
        options_.effort = effort_.settle(interrupt.token());
        options_.jobs = effort_.jobs();
        if (shows_gas_) options_.on_gas = note_gas;
        if (tests_folder_) options_.on_forge_test = std::bind_front(&Equiv::write_test, this);
        const project::LoadOptions loading{
            .solc = solc_, .on_compile = announce_compiling, .stop = interrupt.token()};
        const std::array artifacts{load_artifact(names_[0], loading),
                                   load_artifact(names_[1], loading)};
        std::vector<std::string> warnings;
        std::vector<check::equiv::Side> sides;
        for (const project::Artifact& artifact : artifacts) {
            artifact.require_comparable(options_.create);
            sides.push_back(check::equiv::side_of(*artifact.project, *artifact.contract));
            for (const std::string& warning : artifact.project->warnings) {
                if (std::ranges::contains(warnings, warning)) continue;
                warnings.push_back(warning);
                warn(warning);
            }
        }

        const auto cache = open_proof_cache(is_uncached_, options_.effort,
                                            {sides[0].project->root, sides[1].project->root});
        const Clock::time_point began = Clock::now();
        const std::vector<check::Result> results =
            check::recall_or_compare(cache.get(), sides[0], sides[1], options_);
        const double taken = seconds_since(began);
        if (json_) {
            std::cout << report::to_json(results, warnings, taken) << '\n';
        } else {
            show_results(results, taken, is_verbose_);
        }
        reports_.write({"equiv", results, taken});
        return exit_status(results);
    }

private:
    static void note_gas(check::Result& result, uint64_t first, uint64_t second) {
        result.remarks.push_back(fmt::format("gas on one path: {} and {}", first, second));
    }

    void write_test(check::Result& result, const std::string& test) const {
        const auto tag = project::selector_of(names_[0] + " " + names_[1] + " " + result.name +
                                              result.signature);
        const fs::path file =
            fs::path(*tests_folder_) / fmt::format("Difference_{:08x}.t.sol", tag);
        if (const auto obstacle = report::replace_written_test(file, test)) {
            result.counterexample->why_no_rerun = *obstacle;
        } else {
            result.counterexample->rerun =
                "forge test --match-path " + report::quoted_for_shell(file);
        }
    }

    std::array<std::string, 2> names_;
    std::optional<std::string> solc_;
    std::optional<std::string> tests_folder_;
    check::equiv::Options options_;
    EffortFlags effort_;
    ReportFlags reports_;
    bool shows_gas_ = false;
    bool is_uncached_ = false;
    bool json_ = false;
    bool is_verbose_ = false;
};

}  // namespace

std::unique_ptr<Command> equiv_command() { return std::make_unique<Equiv>(); }

}  // namespace assay::cli
