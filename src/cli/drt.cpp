#include "report/drt.hpp"

#include <algorithm>
#include <iostream>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "tools/drt/saved.hpp"
#include "tools/drt/schema.hpp"

namespace assay::cli {
namespace {

/// Keeps a deadline within what a clock can hold.
constexpr double longest_time = 1e9;

class Drt final : public Command {
public:
    Usage usage() override {
        return {
            "drt",
            "Test an implementation against a Lean model on random inputs",
            {{"--model", &commands_.model, "Answers each line of JSON with one", "COMMAND"},
             {"--impl", &commands_.implementation, "Must answer as the model does", "COMMAND"},
             {"--schema", &schema_, "The JSON Schema of an input", "FILE"},
             {"--project", &project_, "The model's Lake project: report its theorems' axioms",
              "FOLDER"},
             {"--cases", &cases_, "How many inputs to try (default: 10000)", "N"},
             {"--seed", &seed_, "The same seed gives the same inputs (default: 1)", "N"},
             {"--timeout", &commands_.timeout_seconds,
              "The limit for each reply; 0 means none (default: 10)", "SECONDS"},
             {"--shrink-time", &shrink_seconds_, "The limit for shrinking (default: 30)",
              "SECONDS"},
             {"--save", &save_, "Where a failure goes (default: drt-HASH.json)", "FILE"},
             {"--replay", &replay_, "Send the inputs of a saved failure, and no others", "FILE"},
             json_option(json_)}};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Compare a Python program with its model",
                 "assay drt --schema schema.json --model ./model --impl 'python3 main.py'"},
                {"Try a saved failure again",
                 "assay drt --replay failure.json --model ./model --impl 'python3 main.py'"}};
    }

    ExitStatus run() override {
        const bool only_audits = project_ && commands_.model.empty() &&
                                 commands_.implementation.empty() && !schema_ && !replay_;
        if (!only_audits) read_inputs();
        std::optional<drt::Audit> audit;
        if (project_) audit = drt::audit(*project_);
        if (audit && !json_)
            std::cout << report::to_text(*audit) << (only_audits ? "" : "\n") << std::flush;

        std::optional<report::DrtRun> compared;
        if (!only_audits) compared = compare();
        if (json_) {
            std::cout << report::to_json(compared, audit);
        } else if (compared) {
            std::cout << report::to_text(*compared);
        }
        if (compared && compared->outcome.failure) return exit_failed;
        const bool is_proved =
            !audit || std::ranges::all_of(audit->declarations, &drt::Declaration::is_proved);
        return is_proved ? exit_passed : exit_undecided;
    }

private:
    /// Comes before anything slow, so that a mistake is told at once.
    void read_inputs() {
        if (commands_.model.empty() || commands_.implementation.empty()) {
            throw InputError("give the two commands to compare, as --model and --impl");
        }
        double& timeout = commands_.timeout_seconds;
        if (!(timeout >= 0) || !(shrink_seconds_ >= 0)) {
            throw InputError("--timeout and --shrink-time must be numbers of seconds, 0 or more");
        }
        if (timeout == 0 || timeout > longest_time) timeout = longest_time;
        if (cases_ == 0) throw InputError("--cases must be at least 1");
        if (replay_) {
            saved_inputs_ = drt::load_inputs(*replay_);
        } else if (schema_) {
            generator_ = drt::generator_of(drt::read_json_file(*schema_), *schema_);
        } else {
            throw InputError("give the --schema of the inputs, or a saved failure to --replay");
        }
    }

    [[nodiscard]] report::DrtRun compare() const {
        const auto start = Clock::now();
        report::DrtRun compared;
        if (replay_) {
            const auto failure = drt::replay(commands_, saved_inputs_);
            compared.outcome = {failure ? failure->inputs.size() - 1 : saved_inputs_.size(),
                                failure};
        } else {
            compared.seed = seed_;
            compared.outcome = drt::run({commands_, generator_, seed_, cases_,
                                         std::min(shrink_seconds_, longest_time),
                                         [] { std::cerr << "A case failed. Shrinking it...\n"; }});
            if (compared.outcome.failure) compared.saved_as = save(*compared.outcome.failure);
        }
        compared.seconds = seconds_since(start);
        return compared;
    }

    /// A failure that cannot be saved is still reported.
    [[nodiscard]] std::optional<std::string> save(const drt::Failure& failure) const {
        std::string path = save_.value_or(drt::default_file_of(failure));
        try {
            drt::save(failure, path);
            return path;
        } catch (const InputError& error) {
            warn(error.what());
            return std::nullopt;
        }
    }

    drt::Commands commands_;
    std::optional<std::string> schema_;
    std::optional<std::string> project_;
    std::optional<std::string> save_;
    std::optional<std::string> replay_;
    unsigned cases_ = 10'000;
    unsigned seed_ = 1;
    double shrink_seconds_ = 30;
    bool json_ = false;

    drt::Generator generator_;
    std::vector<std::string> saved_inputs_;
};

}  // namespace

std::unique_ptr<Command> drt_command() { return std::make_unique<Drt>(); }

}  // namespace assay::cli
