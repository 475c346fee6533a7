// `assay evm statetest` and `assay evm blocktest`.
#include <algorithm>
#include <iostream>
#include <regex>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/conformance/block_test.hpp"
#include "chain/conformance/run_state_test.hpp"
#include "chain/files.hpp"
#include "cli/command.hpp"
#include "cli/evm_flags.hpp"
#include "cli/jobs.hpp"
#include "cli/parallel.hpp"
#include "report/evm_json.hpp"
#include "report/progress.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

std::function<bool(std::string_view)> name_filter(const std::string& pattern) {
    try {
        return [regex = std::regex(pattern)](std::string_view name) {
            return std::regex_search(name.begin(), name.end(), regex);
        };
    } catch (const std::regex_error& error) {
        throw InputError(std::string("--run: ") + error.what());
    }
}

/// Fuzzers read this line, to the letter, as the end of a case.
void mark_end(const chain::CaseResult& result) {
    std::cerr << R"({"stateRoot": ")" + to_hex(result.state_root.value_or(Hash{})) + "\"}\n";
}

void print_for_people(const chain::CaseResult& result) {
    const std::string verdict = result.passed() ? "pass  " : "FAIL  ";
    const std::string cause = result.passed() ? "" : ": " + result.error;
    const std::string place = " (" + result.fork + " " + std::to_string(result.index) + ")";
    std::cout << report::printable(verdict + result.name + place + cause) << '\n';
    if (result.state) std::cout << report::dump_json(*result.state) << '\n';
}

class Vectors final : public Command {
public:
    Vectors(std::string name, std::string kind, chain::TestRunner runner)
        : name_(std::move(name)), kind_(std::move(kind)), runner_(runner) {}

    Usage usage() override {
        std::vector<Option> options = {
            {"PATH", &paths_, "Files, or folders to search (default: names on standard input)"},
            {"--run", &pattern_, "Only the tests whose names match", "REGEX"},
            {"--fork,--statetest.fork", &fork_, "Only the cases of this fork", "FORK"},
            {"--statetest.index", &index_, "Only the case at this place in its fork's list", "N"},
            {"--dump", &dumps_, "Add the final state to each result"},
            {"--human", &for_people_, "Print lines of text in place of JSON"},
            jobs_.option()};
        if (has_blocks()) options.push_back(parallel_.option());
        trace_.add_to(options);
        return {name_, "Run " + kind_ + ", and print a JSON array with one result for each case",
                options};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"The cases of one fork, a line for each",
                 "assay evm " + name_ + " fixtures --fork Osaka --human"}};
    }

    ExitStatus run() override {
        if (paths_.empty()) return run_batch();
        const std::vector<chain::CaseResult> results = run_sources(paths_);
        const size_t passed = std::ranges::count_if(results, &chain::CaseResult::passed);
        if (!trace_.tracer()) std::cerr << passed << " of " << results.size() << " passed\n";
        return passed == results.size() ? exit_passed : exit_failed;
    }

private:
    [[nodiscard]] bool has_blocks() const { return runner_ == chain::run_block_test; }

    /// Answers each name before it reads the next, up to an empty line.
    [[nodiscard]] ExitStatus run_batch() const {
        std::optional<bool> all_passed;
        for (std::string line; std::getline(std::cin, line);) {
            if (line.ends_with('\r')) line.pop_back();
            if (line.empty()) break;
            const bool passed =
                std::ranges::all_of(run_sources({line}), &chain::CaseResult::passed);
            all_passed = passed && all_passed.value_or(true);
        }
        if (!all_passed) throw InputError("no file was named, as an argument or on standard input");
        return *all_passed ? exit_passed : exit_failed;
    }

    [[nodiscard]] std::vector<chain::CaseResult> run_sources(
        const std::vector<std::string>& sources) const {
        std::vector<chain::CaseResult> results = run_files(sources);
        if (results.empty()) {
            if (pattern_ || index_) throw InputError("no case matches the selection");
            throw InputError(fork_ ? "no case is of the fork " + *fork_ : "the files hold no case");
        }
        if (for_people_) {
            std::ranges::for_each(results, print_for_people);
        } else {
            std::cout << report::to_json(results);
        }
        std::cout.flush();
        return results;
    }

    [[nodiscard]] std::vector<chain::CaseResult> run_files(
        const std::vector<std::string>& sources) const {
        const auto files = chain::json_files(sources, chain::Subfolders::search);
        const auto tracer = trace_.tracer();
        chain::VectorOptions options{.fork = fork_,
                                     .index = index_,
                                     .jobs = jobs_.count(),
                                     .is_parallel = has_blocks() && parallel_.is_on(),
                                     .keeps_states = dumps_,
                                     .tracer = tracer.get()};
        if (pattern_) options.matches_name = name_filter(*pattern_);
        if (tracer || (files.size() == 1 && !for_people_)) {
            options.on_case = mark_end;
            return chain::run_vectors(files, runner_, options);
        }
        report::ProgressBar progress(stderr, files.size(), "files");
        options.on_file = [&] { progress.advance(); };
        return chain::run_vectors(files, runner_, options);
    }

    std::string name_;
    std::string kind_;
    chain::TestRunner runner_;

    std::vector<std::string> paths_;
    std::optional<std::string> pattern_;
    std::optional<std::string> fork_;
    std::optional<unsigned> index_;
    bool dumps_ = false;
    bool for_people_ = false;
    Jobs jobs_;
    Parallel parallel_;
    TraceFlags trace_;
};

}  // namespace

std::unique_ptr<Command> statetest_command() {
    return std::make_unique<Vectors>("statetest", "state tests", chain::run_state_test);
}

std::unique_ptr<Command> blocktest_command() {
    return std::make_unique<Vectors>("blocktest", "blockchain tests", chain::run_block_test);
}

}  // namespace assay::cli
