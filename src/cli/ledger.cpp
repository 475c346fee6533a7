#include "report/ledger.hpp"

#include <iostream>

#include "cli/command.hpp"

namespace assay::cli {
namespace {

class Ledger final : public Command {
public:
    Usage usage() override {
        return {"ledger",
                "Print what is proved, checked and trusted in this build",
                {{"--coverage", &coverage_, "Print the matrix of forks and instructions"},
                 {"--json", &json_, "Print the claims and the matrix as one JSON document"}}};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"What a result of this build rests on", "assay ledger"},
                {"The same for each fork and instruction", "assay ledger --coverage"}};
    }

    ExitStatus run() override {
        if (json_) {
            std::cout << report::ledger_json();
        } else {
            std::cout << (coverage_ ? report::coverage_text() : report::ledger_text());
        }
        return exit_passed;
    }

private:
    bool coverage_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> ledger_command() { return std::make_unique<Ledger>(); }

}  // namespace assay::cli
