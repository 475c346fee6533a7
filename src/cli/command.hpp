// How a command declares itself. CLI11 is slow to compile, so only parser.cpp includes it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace assay::cli {

/// Exit statuses, the same for every command.
enum ExitStatus : int { exit_passed = 0, exit_failed = 1, exit_bad_input = 2, exit_undecided = 3 };

struct Option {
    /// "--name" for an option, or "NAME" for a positional argument.
    std::string name;
    /// Where the value goes; what it holds beforehand is the default. A bool makes a flag.
    std::variant<bool*, unsigned*, std::optional<unsigned>*, double*, std::optional<double>*,
                 std::string*, std::optional<std::string>*, std::vector<std::string>*>
        target;
    /// An option that has none is left out of the help.
    std::string help;
    /// What the help calls the value, such as "FILE".
    std::string value_name{};
    bool required = false;
    /// The values that a shell offers. The command itself checks what it is given.
    std::vector<std::string> choices{};
};

struct Usage {
    std::string name;
    std::string summary;
    std::vector<Option> options;
};

struct Example {
    std::string purpose;
    /// As it is typed into a shell, from "assay" on.
    std::string line;
};

class Command {
public:
    virtual ~Command() = default;

    /// The options point into this object, and are filled in before `run`.
    virtual Usage usage() = 0;

    /// What `--help` shows first.
    [[nodiscard]] virtual std::vector<Example> examples() const = 0;

    /// Throws InputError on bad input.
    virtual ExitStatus run() = 0;
};

// One for each file of this folder; shell/menu.cpp lists them.
std::unique_ptr<Command> ledger_command();
std::unique_ptr<Command> prove_command();
std::unique_ptr<Command> audit_command();
std::unique_ptr<Command> build_command();
std::unique_ptr<Command> equiv_command();
std::unique_ptr<Command> replay_command();
std::unique_ptr<Command> inspect_command();
std::unique_ptr<Command> simulate_command();
std::unique_ptr<Command> watch_command();
std::unique_ptr<Command> deploy_command();
std::unique_ptr<Command> rewrite_command();
std::unique_ptr<Command> drt_command();
std::unique_ptr<Command> statetest_command();
std::unique_ptr<Command> blocktest_command();
std::unique_ptr<Command> t8n_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> gate_command();
std::unique_ptr<Command> keygen_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> doctor_command();
std::unique_ptr<Command> completions_command();

}  // namespace assay::cli
