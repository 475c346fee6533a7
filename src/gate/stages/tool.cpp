#include "gate/stages/tool.hpp"

#include <fmt/format.h>

#include <csignal>

#include "base/strings.hpp"

namespace assay::gate {

void TimeLimit::check(const std::string& tool) const {
    if (!stop_.has_struck()) return;
    throw NoAnswer(
        fmt::format("{} did not finish in {} s; --tool-timeout allows more", tool, seconds_));
}

std::filesystem::path find_tool(Context& context, const std::string& name,
                                const std::string& how_to_install) {
    const auto program = project::find_program(name);
    if (!program) throw NoAnswer(name + " is not on the PATH; " + how_to_install);
    const TimeLimit limit(context.options);
    const project::Completion done =
        project::run({.program = *program, .arguments = {"--version"}, .stop = limit.token()});
    limit.check(name);
    // "forge Version: 1.7.1", or just "0.11.6".
    const std::string_view line = std::string_view(done.output).substr(0, done.output.find('\n'));
    const std::string_view version =
        trimmed(line.substr(std::min(line.find_first_of("0123456789"), line.size())));
    constexpr size_t longest_version = 100;
    if (done.status != 0 || !version.contains('.') || version.size() > longest_version) {
        reject(name, done, "gave no version");
    }
    context.decision.tools[name] = version;
    return *program;
}

void reject(const std::string& tool, const project::Completion& done, const std::string& problem) {
    constexpr size_t longest_excerpt = 600;
    constexpr int by_signal = 128;
    // Slither fails with 255, which is no signal's.
    const bool was_killed = done.status > by_signal && done.status < by_signal + NSIG;
    std::string_view words = trimmed(done.errors.empty() ? done.output : done.errors);
    words.remove_prefix(words.size() - std::min(words.size(), longest_excerpt));
    const std::string ending = was_killed
                                   ? fmt::format("was killed by signal {}", done.status - by_signal)
                                   : fmt::format("{} (exit status {})", problem, done.status);
    throw NoAnswer(fmt::format("{} {}{}{}", tool, ending, words.empty() ? "" : "\n", words));
}

}  // namespace assay::gate
