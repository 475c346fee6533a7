#include "gate/gate.hpp"

#include <iostream>

#include "base/atomic_file.hpp"
#include "base/clock.hpp"
#include "base/error.hpp"
#include "cli/console.hpp"
#include "cli/effort_flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "cli/report_flags.hpp"
#include "gate/cert/certificate.hpp"
#include "report/gate.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

class Gate final : public Command {
public:
    Usage usage() override {
        return reports_.added_to(effort_.added_to(
            {"gate",
             "Run every check, say SHIP or NO_SHIP, and sign a certificate",
             {{"PATH", &path_, "A Foundry project or one .sol file (default: this folder)"},
              {"--policy", &options_.policy, "Read this in place of the project's assay.toml",
               "FILE"},
              {"--key", &key_file_, "The private key that signs the certificate", "FILE"},
              {"--cert", &certificate_file_, "Where to write the certificate, on SHIP", "FILE"},
              {"--tool-timeout", &options_.tool_seconds,
               "The limit for each run of Forge or Slither (default: 600)", "SECONDS"},
              solc_option(options_.solc),
              {"--lean", &options_.uses_lean,
               "Check the Lean proofs in proofs/, which runs their code"},
              {"-v,--verbose", &is_verbose_, "Show what was proved too, and whole traces"},
              json_option(json_)}}));
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Decide on the project in this folder", "assay gate"},
                {"Sign a certificate on SHIP, and write a report",
                 "assay gate --key signing.key --cert certificate.json --html report.html"}};
    }

    ExitStatus run() override {
        const Interrupt interrupt;
        const std::optional<gate::PrivateKey> key = read_key();
        if (!(options_.tool_seconds > 0)) throw InputError("--tool-timeout must be more than 0");
        options_.tool_seconds = std::min(options_.tool_seconds, check::longest_timeout);
        options_.path = path_;
        options_.effort = effort_.settle(interrupt.token());
        options_.jobs = effort_.jobs();
        const bool colour = report::wants_colour(stdout);
        options_.on_stage = [&](const gate::Stage& stage) {
            if (!json_) std::cout << report::stage_text(stage, colour) << std::flush;
        };

        const Clock::time_point began = Clock::now();
        const gate::Decision decision = gate::decide(options_);
        const double seconds = seconds_since(began);
        for (const std::string& warning : decision.warnings) warn(warning);
        if (key && decision.ships())
            write_atomically(*certificate_file_, gate::issue_certificate(decision, *key));
        if (json_) {
            std::cout << report::to_json(decision, seconds) << '\n';
        } else {
            show(decision, colour);
        }
        reports_.write({"gate", decision.results, seconds, decision.project.get(),
                        decision.inapplicable, &decision});
        return decision.ships() ? exit_passed : exit_failed;
    }

private:
    [[nodiscard]] std::optional<gate::PrivateKey> read_key() const {
        if (key_file_.has_value() != certificate_file_.has_value())
            throw InputError("--key and --cert go together");
        if (!key_file_) return std::nullopt;
        // A new file takes its place, which would destroy a link or a device such as /dev/stdout.
        std::error_code unreadable;
        const fs::file_status present = fs::symlink_status(*certificate_file_, unreadable);
        if (fs::exists(present) && !fs::is_regular_file(present)) {
            throw InputError(*certificate_file_ +
                             ": --cert needs a plain file, and this is not one");
        }
        auto outputs = reports_.files();
        outputs.push_back(certificate_file_);
        for (const std::optional<std::string>& output : outputs) {
            std::error_code absent;
            if (output && (fs::equivalent(*output, *key_file_, absent) ||
                           fs::equivalent(*output, *key_file_ + ".pub", absent))) {
                throw InputError(*output + ": is the key, and is not written over");
            }
        }
        return gate::PrivateKey::read(*key_file_);
    }

    void show(const gate::Decision& decision, bool colour) const {
        report::Terminal terminal(
            std::cout,
            {.colour = colour, .is_verbose = is_verbose_, .project = decision.project.get()});
        std::cout << '\n';
        bool needs_gap = false;
        for (const check::Result& result : decision.results) {
            if (!is_verbose_ && !result.counterexample) continue;
            terminal.add(result);
            needs_gap = !result.counterexample;
        }
        std::cout << (needs_gap ? "\n" : "") << report::decision_text(decision, colour);
        if (!certificate_file_) return;
        std::cout << (decision.ships()
                          ? "The certificate is in " + report::printable(*certificate_file_)
                          : "No certificate is written")
                  << ".\n";
    }

    std::string path_ = ".";
    gate::Options options_;
    EffortFlags effort_;
    ReportFlags reports_;
    std::optional<std::string> key_file_;
    std::optional<std::string> certificate_file_;
    bool is_verbose_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> gate_command() { return std::make_unique<Gate>(); }

}  // namespace assay::cli
