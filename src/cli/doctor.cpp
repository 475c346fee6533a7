#include "report/doctor.hpp"

#include <iostream>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

class Doctor final : public Command {
public:
    Usage usage() override {
        return {"doctor",
                "Say which outside tools were found, what needs each, and how to get it",
                {{"--solc", &solc_, "Try this compiler, as other commands would", "FILE"},
                 {"--timeout", &seconds_, "How long a tool may take to answer (default: 10)",
                  "SECONDS"},
                 json_option(json_)}};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {
            {"Is this machine ready?", "assay doctor"},
            {"The same for a script, which exit status 1 tells of a fault", "assay doctor --json"}};
    }

    ExitStatus run() override {
        constexpr double hour = 3600;
        if (!(seconds_ > 0 && seconds_ <= hour)) {
            throw InputError("--timeout must be more than 0 seconds, and at most 3600");
        }
        const Interrupt interrupt;
        const auto findings =
            doctor::examine({solc_, std::chrono::duration<double>(seconds_), interrupt.token()});
        if (interrupt.token().stop_requested()) return exit_undecided;
        std::cout << (json_ ? report::doctor_json(findings)
                            : report::doctor_text(findings, report::wants_colour(stdout)));
        return doctor::is_healthy(findings) ? exit_passed : exit_failed;
    }

private:
    std::optional<std::string> solc_;
    double seconds_ = doctor::Options{}.timeout.count();
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> doctor_command() { return std::make_unique<Doctor>(); }

}  // namespace assay::cli
