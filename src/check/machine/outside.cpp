#include "check/machine/outside.hpp"

#include <cstdlib>
#include <ranges>

#include "base/file.hpp"
#include "project/flags.hpp"
#include "project/host.hpp"

namespace assay::check {
namespace {

using project::trimmed;

/// Without its quotes, or else without a comment.
std::string_view value_in(std::string_view text) {
    if (text.starts_with('"') || text.starts_with('\'')) {
        return text.substr(1, text.find(text[0], 1) - 1);
    }
    return trimmed(text.substr(0, text.find(" #")));
}

std::map<std::string, std::string> read_dotenv(const std::filesystem::path& file) {
    std::map<std::string, std::string> variables;
    if (!std::filesystem::is_regular_file(file)) return variables;
    const std::string text = read_file(file);
    for (const auto piece : std::views::split(text, '\n')) {
        std::string_view line = trimmed(std::string_view(piece));
        for (const std::string_view prefix : {"\xef\xbb\xbf", "export "}) {
            if (line.starts_with(prefix)) line.remove_prefix(prefix.size());
        }
        const size_t equals = line.find('=');
        if (line.starts_with('#') || equals == std::string_view::npos) continue;
        variables[std::string(trimmed(line.substr(0, equals)))] =
            value_in(trimmed(line.substr(equals + 1)));
    }
    return variables;
}

}  // namespace

std::optional<std::string> Outside::variable(const std::string& name) {
    if (hides_variables) return std::nullopt;
    if (const char* value = std::getenv(name.c_str())) return value;
    const std::scoped_lock lock(mutex_);
    if (!dotenv_) dotenv_ = read_dotenv(root_ / ".env");
    const auto found = dotenv_->find(name);
    return found == dotenv_->end() ? std::nullopt : std::optional(found->second);
}

Outside::Output Outside::run(const std::vector<std::string>& command) {
    if (!runs_commands_) return std::unexpected("runs a command only if you pass --ffi");
    const std::scoped_lock lock(mutex_);
    const auto known = outputs_.find(command);
    if (known != outputs_.end()) return known->second;
    return outputs_[command] = run_afresh(command);
}

Outside::Output Outside::run_afresh(const std::vector<std::string>& command) const {
    if (command.empty()) return std::unexpected("is given no command");
    const std::string& name = command.front();
    const auto program = project::find_program(name.contains('/') ? (root_ / name).string() : name);
    if (!program) return std::unexpected("finds no program named " + name);
    project::Completion done = project::run({.program = *program,
                                             .arguments = {command.begin() + 1, command.end()},
                                             .environment = project::whole_environment(),
                                             .folder = root_,
                                             .stop = stop_});
    if (done.status == 0) return std::move(done.output);
    return std::unexpected("ran " + name + ", which ended with status " +
                           std::to_string(done.status));
}

}  // namespace assay::check
