#include <algorithm>
#include <iostream>

#include "base/error.hpp"
#include "chain/conformance/run_state_test.hpp"
#include "chain/files.hpp"
#include "cli/command.hpp"
#include "cli/jobs.hpp"
#include "report/chain_json.hpp"
#include "report/progress.hpp"

namespace assay::cli {
namespace {

class StateTest final : public Command {
public:
    Usage usage() override {
        return {"statetest",
                "Run state tests, and print a JSON array with one result for each case",
                {{"PATH", &paths_, "Files of state tests, or folders to search", "", true},
                 {"--fork", &fork_, "Only the cases of this fork", "NAME"},
                 jobs_.option()}};
    }

    ExitStatus run() override {
        const std::vector<chain::CaseResult> results = run_files();
        if (results.empty()) {
            throw InputError(fork_ ? "no case is of the fork " + *fork_ : "the files hold no case");
        }
        std::cout << report::to_json(results) << std::flush;
        const size_t passed = std::ranges::count_if(results, &chain::CaseResult::passed);
        std::cerr << passed << " of " << results.size() << " passed\n";
        return passed == results.size() ? exit_passed : exit_failed;
    }

private:
    [[nodiscard]] std::vector<chain::CaseResult> run_files() const {
        const auto files = chain::json_files(paths_, chain::Subfolders::search);
        report::ProgressBar progress(stderr, files.size(), "files");
        return chain::run_state_tests(files, {fork_, jobs_.count(), [&] { progress.advance(); }});
    }

    std::vector<std::string> paths_;
    std::optional<std::string> fork_;
    Jobs jobs_;
};

}  // namespace

std::unique_ptr<Command> statetest_command() { return std::make_unique<StateTest>(); }

}  // namespace assay::cli
