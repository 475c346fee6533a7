#include "tools/rewrite/rewrite.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/effort_flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "report/rewrite.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

class Rewrite final : public Command {
public:
    Usage usage() override {
        return effort_.added_to(
            {"rewrite",
             "Have a language model rewrite a contract until the rewrite is proved equivalent",
             {{"PATH", &path_, "A .sol file, File.sol:Contract, or a Foundry project", "", true},
              {"--goal",
               &task_.goal,
               "simplify (the default), optimise, or any text",
               "GOAL",
               false,
               {"simplify", "optimise"}},
              {"--contract", &contract_, "The contract, where there are several", "NAME"},
              {"--function", &function_, "Rewrite only this function", "NAME"},
              {"--attempts", &task_.attempts, "The most rewrites to ask for (default: 5)", "N"},
              {"-o,--output", &output_, "Write this new file, in place of printing a diff", "FILE"},
              {"--endpoint", &url_, "An OpenAI-compatible or Anthropic API; the file is sent to it",
               "URL"},
              {"--model", &endpoint_.model, "The model to ask the endpoint for", "NAME"},
              {"--api",
               &api_,
               "openai or anthropic (default: as the URL suggests)",
               "API",
               false,
               {"openai", "anthropic"}},
              {"--key-variable", &endpoint_.key_variable,
               "Where the key is (default: OPENAI_API_KEY or ANTHROPIC_API_KEY)", "NAME"},
              {"--max-tokens", &endpoint_.most_tokens, "The longest reply to ask for", "N"},
              {"--model-command", &command_,
               "A shell command that reads the conversation and prints a reply", "COMMAND"},
              {"--model-timeout", &model_timeout_, "The limit for each reply (default: 600)",
               "SECONDS"},
              solc_option(task_.loading.solc),
              json_option(json_)}});
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {
            {"Print a diff that is proved to change no behaviour",
             R"(assay rewrite src/Vault.sol --goal optimise --endpoint "$API_URL" --model "$MODEL")"}};
    }

    ExitStatus run() override {
        const Interrupt interrupt;
        settle_options(interrupt.token());
        const rewrite::Model model = choose_model();
        const project::Project project = project::load(task_.path, task_.loading);
        const auto subject = rewrite::find_subject(project, task_.path, contract_, function_);
        std::vector<std::string> warnings = project.warnings;
        for (const project::Contract* factory : subject.factories) {
            warnings.push_back(fmt::format(
                "{} deploys code from this file, so its bytes and its CREATE2 addresses will "
                "change; it is not compared",
                factory->name));
        }
        for (const std::string& warning : warnings) warn(warning);

        unsigned number = 0;
        task_.on_attempt = [&](const rewrite::Attempt& attempt) {
            std::cerr << report::describe_attempt(++number, attempt);
        };
        const rewrite::Outcome outcome = rewrite::rewrite(subject, model, task_);
        std::cerr << report::describe_outcome(outcome);
        const bool is_proved = outcome.verdict() == check::Verdict::proved;
        const std::string diff =
            is_proved ? rewrite::unified_diff(subject, outcome.attempts.back().text) : "";
        const bool is_saved = is_proved && output_ && save(outcome.attempts.back().text);
        if (json_) {
            std::cout << report::to_json(outcome, diff, warnings) << '\n';
        } else if (is_proved && !is_saved) {
            std::cout << (isatty(STDOUT_FILENO) != 0 ? report::printable_lines(diff) + "\n" : diff);
        }
        if (is_proved && output_ && !is_saved) {
            throw InputError(*output_ + ": cannot write it, so the diff was printed instead");
        }
        if (is_proved) return exit_passed;
        return outcome.verdict() == check::Verdict::refuted ? exit_failed : exit_undecided;
    }

private:
    void settle_options(const std::stop_token& stop) {
        task_.effort = effort_.settle(stop);
        task_.loading.stop = stop;
        task_.jobs = effort_.jobs();
        if (task_.attempts == 0) throw InputError("--attempts must be at least 1");
        if (!(model_timeout_ > 0 && model_timeout_ <= check::longest_timeout)) {
            throw InputError("--model-timeout must be a number of seconds above 0");
        }
        if (const size_t suffix = path_.rfind(".sol:"); suffix != std::string::npos) {
            if (contract_) throw InputError("name the contract in PATH or by --contract, not both");
            contract_ = path_.substr(suffix + 5);
            path_.erase(suffix + 4);
        }
        task_.path = path_;
        if (!output_) return;
        if (fs::exists(fs::symlink_status(*output_))) {
            throw InputError(*output_ + ": it exists, and --output writes only a new file");
        }
        if (!fs::is_directory(fs::absolute(*output_).parent_path())) {
            throw InputError(*output_ + ": its folder does not exist");
        }
    }

    rewrite::Model choose_model() {
        if (url_.has_value() == command_.has_value()) {
            throw InputError(
                "name one model: --endpoint URL --model NAME, or --model-command COMMAND");
        }
        const rewrite::Patience patience{std::chrono::ceil<std::chrono::milliseconds>(
                                             std::chrono::duration<double>(model_timeout_)),
                                         [](const std::string& fault) {
                                             std::cerr << "asking again after "
                                                       << report::printable(fault) << '\n';
                                         },
                                         task_.effort.stop};
        if (command_) return rewrite::model_behind(*command_, patience);
        if (endpoint_.model.empty()) throw InputError("--endpoint needs --model NAME");
        using Api = rewrite::Endpoint::Api;
        if (api_ && api_ != "openai" && api_ != "anthropic") {
            throw InputError("--api must be openai or anthropic");
        }
        if (api_) endpoint_.api = api_ == "openai" ? Api::openai : Api::anthropic;
        endpoint_.url = *url_;
        return rewrite::model_at(endpoint_, patience);
    }

    [[nodiscard]] bool save(const std::string& text) const {
        std::ofstream file(*output_, std::ios::binary | std::ios::noreplace);
        if (!file) return false;
        file << text;
        file.close();
        // Part of a proved file is not a proved file.
        if (!file) fs::remove(*output_);
        return file.good();
    }

    std::string path_;
    std::optional<std::string> contract_;
    std::optional<std::string> function_;
    std::optional<std::string> output_;
    std::optional<std::string> url_;
    std::optional<std::string> api_;
    std::optional<std::string> command_;
    double model_timeout_ = 600;
    rewrite::Endpoint endpoint_;
    rewrite::Task task_{.goal = "simplify", .attempts = 5};
    EffortFlags effort_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> rewrite_command() { return std::make_unique<Rewrite>(); }

}  // namespace assay::cli
