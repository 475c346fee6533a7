#include "tools/doctor/doctor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/error.hpp"
#include "base/timed_stop.hpp"
#include "chain/rpc/authorities.hpp"
#include "hooks/output/formats.hpp"
#include "project/bundled.hpp"
#include "project/compiler.hpp"
#include "project/host.hpp"

namespace assay::doctor {
namespace {

namespace fs = std::filesystem;
using Status = Finding::Status;

struct Tool {
    Finding finding;
    /// What its answer to --version has before the number; if empty, it starts with the number.
    std::string_view label;
};

std::vector<Tool> known_tools() {
    const std::string foundry = project::how_to_get_foundry;
    const std::string lean = "install Lean 4 (https://lean-lang.org/install)";
    return {
        {{"solc", "all that reads Solidity", project::how_to_get_solc, true}, "Version: "},
        {{"forge", "Foundry projects, gate and deploy", foundry, true}, "forge "},
        {{"cast", "deploy", foundry}, "cast "},
        {{"anvil", "a local chain to try simulate, watch and deploy on", foundry}, "anvil "},
        {{"slither", "a stage of gate and deploy", "pip install slither-analyzer"}, ""},
        {{"lean", "--lean", lean}, "Lean (version "},
        {{"lake", "drt --project", lean}, "Lake version "},
        {{"bitwuzla", "--solver bitwuzla; Z3 is built in", "see https://bitwuzla.github.io"}, ""},
        {{"cvc5", "--solver cvc5", "see https://cvc5.github.io"}, "cvc5 "},
        {{"yices-smt2", "--solver yices", "see https://yices.csl.sri.com"}, "Yices "}};
}

/// The first number, such as "1.7.1", on the labelled line. Empty if there is none.
std::string version_in(std::string_view output, std::string_view label) {
    constexpr size_t longest_version = 40;
    const size_t start = output.find(label);
    if (start == std::string::npos) return "";
    std::string_view line = output.substr(start + label.size(), longest_version);
    line = line.substr(0, line.find('\n'));
    if (!label.empty()) line.remove_prefix(std::min(line.find_first_of("0123456789"), line.size()));
    line = line.substr(0, line.find_first_not_of("0123456789."));
    const bool is_version = line.contains('.') && !line.starts_with('.') && !line.ends_with('.');
    return is_version ? std::string(line) : "";
}

std::string fault_in(const project::Completion& done) {
    constexpr size_t longest_excerpt = 120;
    constexpr int by_signal = 128;
    const std::string& words = done.errors.empty() ? done.output : done.errors;
    const std::string line = words.substr(0, std::min(words.find('\n'), longest_excerpt));
    std::string ending = "gave no version";
    if (done.status != 0) ending = fmt::format("ended with status {}", done.status);
    if (done.status > by_signal) {
        ending = fmt::format("was killed by signal {}", done.status - by_signal);
    }
    return line.empty() ? ending : fmt::format("{}, and printed: {}", ending, line);
}

std::optional<fs::path> locate(const std::string& name, const Options& options) {
    if (name != "solc") return project::find_program(name);
    const std::vector<fs::path> compilers = project::compilers_to_try(options.solc);
    return compilers.empty() ? std::nullopt : std::optional{compilers.front()};
}

Finding ask(const Tool& tool, const Options& options, const std::stop_token& halt) {
    Finding finding = tool.finding;
    try {
        const auto program = locate(finding.name, options);
        if (!program) return finding;
        finding.path = *program;
        finding.is_bundled = project::is_bundled(*program);
        const project::Completion done =
            project::run({.program = *program, .arguments = {"--version"}, .stop = halt});
        if (done.status == 0) finding.version = version_in(done.output, tool.label);
        if (finding.version.empty()) {
            finding.fault = done.status != 0 && halt.stop_requested()
                                ? fmt::format("did not answer in {} s", options.timeout.count())
                                : fault_in(done);
        }
    } catch (const InputError& error) {
        finding.fault = error.what();
    }
    finding.status = finding.fault.empty() ? Status::found : Status::broken;
    return finding;
}

Finding parquet_writer() {
    Finding finding{"parquet", "replay --dataset in its default format, and the Python package",
                    "install assay again; the module is a part of it"};
    try {
        finding.path = hooks::parquet_module();
        finding.is_bundled = true;
        finding.status = Status::found;
    } catch (const InputError& error) {
        finding.fault = error.what();
        finding.status = Status::broken;
    }
    return finding;
}

Finding certificates() {
    Finding finding{"certificates", "URLs that start with https://",
                    "install the system's ca-certificates, or name a file in SSL_CERT_FILE"};
    const chain::Authorities trusted = chain::system_authorities();
    finding.path = trusted.file.value_or(trusted.folders.value_or(""));
    std::error_code absent;
    if (trusted.file && !fs::is_regular_file(*trusted.file, absent))
        finding.fault = "is not a file";
    if (!finding.path.empty())
        finding.status = finding.fault.empty() ? Status::found : Status::broken;
    return finding;
}

}  // namespace

std::vector<Finding> examine(const Options& options) {
    const TimedStop halt(from_seconds(options.timeout.count()), options.stop);
    std::vector<std::future<Finding>> answers;
    for (const Tool& tool : known_tools()) {
        answers.push_back(std::async(std::launch::async, ask, tool, options, halt.token()));
    }

    std::vector<Finding> findings;
    findings.reserve(answers.size() + 2);
    for (auto& answer : answers) findings.push_back(answer.get());
    findings.push_back(parquet_writer());
    findings.push_back(certificates());
    return findings;
}

bool is_healthy(std::span<const Finding> findings) {
    return std::ranges::all_of(findings, [](const Finding& finding) {
        return finding.status == Status::found ||
               (finding.status == Status::missing && !finding.is_essential);
    });
}

}  // namespace assay::doctor
