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

inline constexpr const char* how_to_get_solc =
    "put solc on the PATH (https://docs.soliditylang.org/en/latest/installing-solidity.html), or "
    "run `forge build` once to download it";
inline constexpr const char* how_to_get_foundry = "install Foundry (https://getfoundry.sh)";

/// The first of: the one `named` by the user, $FOUNDRY_SOLC, the wanted version if Forge or Hardhat
/// has installed it, `solc` on the PATH, and the bundled one. Throws InputError if it does not
/// work.
std::optional<Compiler> find_compiler(std::optional<std::string> named,
                                      const std::string& wanted_version = "");

/// Those to try in turn on a file that is in no project, until one suits its pragma: the user's
/// own, or else Forge's from the newest down and then the bundled one. None has been run yet.
std::vector<std::filesystem::path> compilers_to_try(const std::optional<std::string>& named);

/// Asks a program for its version. Throws InputError.
Compiler identify_compiler(const std::filesystem::path& program);

/// The compilers that Forge has downloaded for this user.
std::vector<std::filesystem::path> compilers_installed_by_forge();

/// The path, size and age of a program.
std::string program_fingerprint(const std::filesystem::path& program);

}  // namespace assay::project
