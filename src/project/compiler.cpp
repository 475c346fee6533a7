#include "project/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "project/host.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

// A version manager's wrapper stays the same while the compiler behind it changes, so this asks.
Compiler identify(const fs::path& program) {
    constexpr std::string_view label = "Version: ";
    const Completion answer = run({.program = program, .arguments = {"--version"}});
    const size_t found = answer.output.find(label);
    if (answer.status != 0 || found == std::string::npos) {
        throw InputError(
            fmt::format("{}: does not answer --version as a Solidity compiler does\n{}",
                        program.string(), answer.errors));
    }
    const std::string version = answer.output.substr(found + label.size());
    return {.program = program,
            .version = version.substr(0, version.find_first_not_of("0123456789.")),
            .fingerprint = version + program_fingerprint(program)};
}

}  // namespace

std::optional<Compiler> find_compiler(std::optional<std::string> named,
                                      const std::string& wanted_version) {
    if (!named) named = environment_variable("FOUNDRY_SOLC");
    const std::string installed_name = "solc-" + named.value_or(wanted_version);
    for (const fs::path& installed : compilers_installed_by_forge()) {
        if (installed.filename() == installed_name) return identify(installed);
    }
    if (const auto program = find_program(named.value_or("solc"))) return identify(*program);
    if (!named) return std::nullopt;
    throw InputError(fmt::format("{}: no such compiler, or it is not executable", *named));
}

std::vector<fs::path> compilers_installed_by_forge() {
    const fs::path home = environment_variable("HOME").value_or("/");
    const fs::path data = environment_variable("XDG_DATA_HOME").value_or(home / ".local/share");
    std::vector<fs::path> compilers;
    for (const fs::path& store :
         {home / ".svm", data / "svm", home / "Library/Application Support/svm"}) {
        std::error_code absent;
        for (const fs::path& folder : fs::directory_iterator(store, absent)) {
            const auto program = find_program(folder / ("solc-" + folder.filename().string()));
            if (program) compilers.push_back(*program);
        }
    }
    std::ranges::sort(compilers);
    return compilers;
}

std::string program_fingerprint(const fs::path& program) {
    return fmt::format("{} {} {}\n", program.string(), fs::file_size(program),
                       fs::last_write_time(program).time_since_epoch().count());
}

}  // namespace assay::project
