#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <type_traits>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

std::vector<std::unique_ptr<Command>> all_commands() {
    std::vector<std::unique_ptr<Command>> commands;
    commands.push_back(prove_command());
    commands.push_back(build_command());
    commands.push_back(equiv_command());
    commands.push_back(audit_command());
    commands.push_back(gate_command());
    commands.push_back(rewrite_command());
    commands.push_back(replay_command());
    commands.push_back(inspect_command());
    commands.push_back(simulate_command());
    commands.push_back(watch_command());
    commands.push_back(deploy_command());
    commands.push_back(ledger_command());
    commands.push_back(drt_command());
    return commands;
}

/// Those under `assay evm`.
std::vector<std::unique_ptr<Command>> evm_commands() {
    std::vector<std::unique_ptr<Command>> commands;
    commands.push_back(statetest_command());
    commands.push_back(blocktest_command());
    commands.push_back(t8n_command());
    commands.push_back(run_command());
    return commands;
}

void declare(CLI::App& parser, const Option& option) {
    const auto add = [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
            return parser.add_flag(option.name, *target, option.help);
        } else {
            // A repeated option takes one value each time, so it cannot swallow a positional one.
            auto* valued = parser.add_option(option.name, *target, option.help);
            if (option.name.starts_with('-')) valued->allow_extra_args(false);
            return valued->type_name(option.value_name);
        }
    };
    CLI::Option* added = std::visit(add, option.target)->required(option.required);
    if (option.help.empty()) added->group("");
}

int run(int argc, char** argv) {
    CLI::App parser("Tells the truth about EVM code.", "assay");
    parser.set_version_flag("--version", "assay " ASSAY_VERSION);
    parser.require_subcommand(0, 1);

    Command* chosen = nullptr;
    const auto add = [&](CLI::App& parent, Command& command) {
        const Usage usage = command.usage();
        CLI::App* subparser = parent.add_subcommand(usage.name, usage.summary);
        // Halmos has short flags of two letters.
        subparser->allow_non_standard_option_names();
        for (const Option& option : usage.options) declare(*subparser, option);
        subparser->callback([&] { chosen = &command; });
    };
    const auto commands = all_commands();
    for (const auto& command : commands) add(parser, *command);
    CLI::App* cert = parser.add_subcommand("cert", "Make a signing key, or verify a certificate");
    const std::array cert_commands{keygen_command(), verify_command()};
    for (const auto& command : cert_commands) add(*cert->require_subcommand(1), *command);
    CLI::App* evm = parser.add_subcommand("evm", "The EVM, as Ethereum's test tools call it");
    // Those tools recognise geth's interface by the start of this line.
    evm->set_version_flag("-v,--version", "evm version " ASSAY_VERSION "-assay");
    evm->add_option("--verbosity", "No effect: there is no log")->type_name("N");
    const auto tools = evm_commands();
    for (const auto& command : tools) add(*evm->require_subcommand(1), *command);
    evm->get_subcommand("t8n")->alias("transition");
    try {
        parser.parse(argc, argv);
    } catch (const CLI::ExtrasError&) {
        // Only a flag's name is repeated, since the rest may hold a key.
        std::string names;
        for (const std::string& word : parser.remaining(true)) {
            const bool is_flag = word.starts_with('-');
            if (is_flag) names += " " + word.substr(0, word.find_first_of("= "));
        }
        throw InputError(names.empty() ? "there are too many arguments; see --help"
                                       : "this was not expected:" + names + "; see --help");
    } catch (const CLI::ParseError& error) {
        return parser.exit(error) == 0 ? exit_passed : exit_bad_input;
    }
    if (chosen != nullptr) return chosen->run();
    std::fputs(parser.help().c_str(), stderr);
    return exit_bad_input;
}

}  // namespace
}  // namespace assay::cli

int main(int argc, char** argv) {
    try {
        return assay::cli::run(argc, argv);
    } catch (const assay::InputError& error) {
        std::fprintf(stderr, "error: %s\n", assay::report::printable_lines(error.what()).c_str());
        return assay::cli::exit_bad_input;
    } catch (const std::bad_alloc&) {
        std::fputs("error: out of memory\n", stderr);
        return assay::cli::exit_undecided;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "internal error: %s\n",
                     assay::report::printable(error.what()).c_str());
        return assay::cli::exit_undecided;
    }
}
