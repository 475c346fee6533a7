#include "project/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "project/bundled.hpp"
#include "project/host.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

/// Hardhat keeps them as in compilers-v2/linux-amd64/solc-linux-amd64-v0.8.30+commit.73712a01.
std::optional<fs::path> installed_by_hardhat(const std::string& version) {
    const fs::path home = environment_variable("HOME").value_or("/");
    const fs::path cache = environment_variable("XDG_CACHE_HOME").value_or(home / ".cache");
    for (const fs::path& caches : {cache, home / "Library/Caches"}) {
        std::error_code absent;
        for (const fs::path& file :
             fs::recursive_directory_iterator(caches / "hardhat-nodejs", absent)) {
            const std::string name = file.filename();
            const bool is_wanted = name.starts_with("solc-") && name.contains("-v" + version + "+");
            if (is_wanted && find_program(file)) return file;
        }
    }
    return std::nullopt;
}

std::optional<fs::path> choose(std::optional<std::string> named,
                               const std::string& wanted_version) {
    if (!named) named = environment_variable("FOUNDRY_SOLC");
    const std::string installed_name = "solc-" + named.value_or(wanted_version);
    for (const fs::path& installed : compilers_installed_by_forge()) {
        if (installed.filename() == installed_name) return installed;
    }
    if (!named && !wanted_version.empty()) {
        if (auto installed = installed_by_hardhat(wanted_version)) return installed;
    }
    auto program = find_program(named.value_or("solc"));
    if (program || !named) return program;
    throw InputError(fmt::format("{}: no such compiler, or it is not executable", *named));
}

/// Of a program named as in "solc-0.8.30".
std::array<unsigned, 3> version_in_name(const fs::path& program) {
    std::array<unsigned, 3> version{};
    std::istringstream name(program.filename().native().substr(std::string_view("solc-").size()));
    for (unsigned& part : version) (name >> part).ignore();
    return version;
}

}  // namespace

// A version manager's wrapper stays the same while the compiler behind it changes, so this asks.
Compiler identify_compiler(const fs::path& program) {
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

std::optional<Compiler> find_compiler(std::optional<std::string> named,
                                      const std::string& wanted_version) {
    return choose(std::move(named), wanted_version).transform(identify_compiler);
}

std::vector<fs::path> compilers_to_try(const std::optional<std::string>& named) {
    const auto chosen = choose(named, "");
    const bool is_named = named || environment_variable("FOUNDRY_SOLC");
    if (chosen && (is_named || !is_bundled(*chosen))) return {*chosen};
    std::vector<fs::path> programs = compilers_installed_by_forge();
    std::ranges::stable_sort(programs, std::greater{}, version_in_name);
    if (chosen) programs.push_back(*chosen);
    return programs;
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
