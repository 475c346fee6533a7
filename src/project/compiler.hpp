// Which solc to run. Only the user chooses a program; a project can at most ask for a version.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::project {

struct Compiler {
    std::filesystem::path program;
    /// "0.8.30"
    std::string version;
    /// Changes when the program does.
    std::string fingerprint;
};

/// The first of: the one `named` by the user, $FOUNDRY_SOLC, the wanted version if Forge has
/// installed it, and `solc` on the PATH. Throws InputError if the choice does not work.
std::optional<Compiler> find_compiler(std::optional<std::string> named,
                                      const std::string& wanted_version = "");

/// The compilers that Forge has downloaded for this user.
std::vector<std::filesystem::path> compilers_installed_by_forge();

/// The path, size and age of a program.
std::string program_fingerprint(const std::filesystem::path& program);

}  // namespace assay::project
