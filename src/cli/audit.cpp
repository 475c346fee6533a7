#include "check/audit/audit.hpp"

#include <iostream>

#include "base/clock.hpp"
#include "check/audit/ids.hpp"
#include "check/cache/audit_memory.hpp"
#include "cli/chain_flags.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/effort_flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "cli/proof_cache.hpp"
#include "cli/report_flags.hpp"
#include "cli/verdict_status.hpp"
#include "project/load.hpp"
#include "report/json.hpp"
#include "report/progress.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"
#include "tools/scan/scan.hpp"

namespace assay::cli {
namespace {

constexpr size_t longest_id = std::string_view("snapshot-voting").size();

class Audit final : public Command {
public:
    Usage usage() override {
        Usage usage = reports_.added_to(effort_.added_to(
            {"audit",
             "Prove the built-in properties of contracts that come with no specification",
             {{"PATH", &path_,
               "A Foundry project, one .sol file, or an address with --rpc (default: this folder)"},
              {"--contract", &options_.contracts, "Only this contract; may be repeated", "NAME"},
              {"--property", &options_.properties, "Only this property; may be repeated", "ID",
               false, check::property_ids()},
              {"--policy", &policy_file_, "Bind roles from this file, and not assay.toml", "FILE"},
              solc_option(solc_),
              json_option(json_),
              {"-v,--verbose", &is_verbose_, "Show whole traces"},
              {"--block", &block_, "Start an address after this block (default: the newest)",
               "N"}}}));
        return chain_.added_to(std::move(usage), false);
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Every deployable contract of the project in this folder", "assay audit"},
                {"One property of one contract, with more time",
                 "assay audit src/Vault.sol --property solvency --timeout 120"},
                {"A deployed contract", R"(assay audit "$ADDRESS" --rpc "$ETH_RPC_URL")"}};
    }

    ExitStatus run() override {
        const Interrupt interrupt;
        options_.effort = effort_.settle(interrupt.token());
        options_.jobs = effort_.jobs();
        if (chain_.url() || is_address(path_)) return scan(interrupt.token());
        if (block_) throw InputError("--block goes with an address and --rpc");
        const project::Policy policy = project::read_policy(project::root_of(path_), policy_file_);
        options_.policy = &policy;
        const project::Project project = project::load(path_, {.solc = solc_,
                                                               .on_compile = announce_compiling,
                                                               .stop = interrupt.token(),
                                                               .replaced = {}});
        for (const std::string& warning : project.warnings) warn(warning);

        report::Terminal terminal = make_terminal(&project);
        const Clock::time_point began = Clock::now();
        const check::Audit found = audit(project, terminal);
        return finish(found, project, terminal, began);
    }

private:
    ExitStatus scan(const std::stop_token& stop) {
        if (!is_address(path_)) {
            throw InputError("--rpc goes with an address: 0x and 40 hex digits");
        }
        if (!options_.contracts.empty() || policy_file_) {
            throw InputError("--contract and --policy need source, and an address has none");
        }
        const Address address = read_option("PATH", path_, parse_address);
        chain_.connect(stop);
        chain::Node& node = chain_.node();
        const Clock::time_point began = Clock::now();
        const check::Audit found = scan::scan(
            node, chain_.schedule(), block_ ? node.header(*block_) : node.tip(), address, options_);
        report::Terminal terminal = make_terminal(nullptr);
        if (!json_) terminal.add(found);
        return finish(found, {}, terminal, began);
    }

    [[nodiscard]] report::Terminal make_terminal(const project::Project* project) const {
        return report::Terminal(std::cout,
                                {report::wants_colour(stdout), longest_id, is_verbose_, project});
    }

    ExitStatus finish(const check::Audit& found, const project::Project& project,
                      report::Terminal& terminal, Clock::time_point began) const {
        const double taken = seconds_since(began);
        if (json_) {
            std::cout << report::to_json(found, project.warnings, taken) << '\n';
        } else {
            terminal.finish(found.results, taken, report::no_properties);
        }
        reports_.write({"audit", found.results, taken, &project, found.inapplicable});
        return exit_status(found.results);
    }

    check::Audit audit(const project::Project& project, report::Terminal& terminal) {
        report::ProgressBar progress(stderr, check::contracts_to_audit(project, options_).size(),
                                     "contracts");
        const auto cache =
            open_proof_cache(chain_.node_flags().is_uncached(), options_.effort, {project.root});
        return check::audit(cache.get(), project, options_, [&](const check::Audit& part) {
            progress.erase();
            if (!json_) terminal.add(part);
            progress.advance();
        });
    }

    std::string path_ = ".";
    std::optional<std::string> policy_file_;
    std::optional<std::string> solc_;
    check::AuditOptions options_;
    std::optional<unsigned> block_;
    ChainFlags chain_;
    EffortFlags effort_;
    ReportFlags reports_;
    bool json_ = false;
    bool is_verbose_ = false;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<Audit>(); }

}  // namespace assay::cli
