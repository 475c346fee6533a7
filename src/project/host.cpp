#include "project/host.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <ranges>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/scratch_folder.hpp"
#include "project/bundled.hpp"
#include "project/confinement.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header

namespace assay::project {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

}  // namespace

std::vector<std::string> whole_environment() {
    std::vector<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
    return variables;
}

std::optional<fs::path> find_program(const std::string& name) {
    if (name.contains('/')) {
        return is_program(name) ? std::optional{fs::absolute(name)} : std::nullopt;
    }
    const std::string search_path = environment_variable("PATH").value_or("");
    for (const auto entry : std::views::split(search_path, ':')) {
        // A relative entry would find a program inside the project that is being proved.
        fs::path candidate = fs::path(std::string_view(entry)) / name;
        if (candidate.is_absolute() && is_program(candidate)) return candidate;
    }
    return find_program(bundled_folder() / name);
}

namespace {

/// `rules` is a Landlock ruleset, or negative.
Completion run_under(const Invocation& invocation, int rules) try {
    std::vector<std::string> words = invocation.arguments;
    words.insert(words.begin(), invocation.program);
    std::vector<std::string> variables = invocation.environment;
    for (const char* name : {"PATH", "HOME", "XDG_DATA_HOME"}) {
        const auto value = environment_variable(name);
        if (value) variables.push_back(fmt::format("{}={}", name, *value));
    }

    // Files, unlike pipes, cannot fill up and leave both sides waiting.
    const ScratchFolder streams;
    const fs::path input = streams.path() / "input";
    const fs::path output = streams.path() / "output";
    const fs::path errors = streams.path() / "errors";
    write_file(input, invocation.input);
    const std::array files{Descriptor::reading(input), Descriptor::writing(output),
                           Descriptor::writing(errors)};

    const auto confine = [rules] {
        // Output past what can be read would only fill the disk.
        limit_resource(RLIMIT_FSIZE, default_file_limit);
        return rules < 0 || Confinement::enter(rules);
    };
    Process child({.command = std::move(words),
                   .environment = std::move(variables),
                   .folder = invocation.folder,
                   .streams = {files[0].number(), files[1].number(), files[2].number()},
                   .has_own_group = invocation.stop.stop_possible(),
                   .prepare = confine});
    {
        const std::stop_callback on_stop(invocation.stop, [&] { child.kill(); });
        child.await_end();
    }
    const int status = child.finish();
    return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            .output = read_file(output),
            .errors = read_file(errors)};
} catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: {}", invocation.program.string(), error.what()));
}

}  // namespace

Completion run(const Invocation& invocation) { return run_under(invocation, -1); }

Completion Confinement::run(const Invocation& invocation) const {
    return run_under(invocation, rules_);
}

void write_file(const fs::path& path, std::string_view text) {
    std::error_code reported_below;
    fs::create_directories(path.parent_path(), reported_below);
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (!file)
        throw InputError(fmt::format("{}: cannot write: {}", path.string(), std::strerror(errno)));
}

ScratchFolder::ScratchFolder() : path_(make_scratch_folder()) {}

ScratchFolder::~ScratchFolder() { remove_scratch_folder(path_); }

}  // namespace assay::project
