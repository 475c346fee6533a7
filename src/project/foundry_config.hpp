// Forge obeys foundry.toml even where it names a program to run, and no flag or variable overrides
// all such keys. So Forge is given a new file that holds only the keys known to be harmless.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "project/dotenv.hpp"
#include "project/load.hpp"
#include "project/place.hpp"

namespace assay::project {

struct FoundryConfig {
    /// The foundry.toml that Forge gets.
    std::string safe_text;
    /// As written, so usually relative to the project.
    std::filesystem::path source_folder;
    std::filesystem::path test_folder;
    std::vector<std::filesystem::path> library_folders;
    /// Empty when the project asks for none.
    std::string solc_version;
    /// "NAME=value", for the harmless variables that no key can stand for.
    std::vector<std::string> environment;
    /// Those that went into it. They bear on its dependencies too.
    Variables variables;
    std::vector<std::string> warnings;
    /// As in Project.
    bool fails_on_revert = false;
    bool allows_internal_expect_revert = false;
    TestBlock test_block{};
};

/// The settings of a Foundry or Hardhat project; for a lone file, Forge's defaults and the nearest
/// node_modules. If `skip` is given, it replaces the project's own. Throws InputError.
FoundryConfig read_foundry_config(const Place& place, const LoadOptions& options,
                                  const std::vector<std::string>* skip = nullptr);

/// The foundry.toml that Forge gets for a dependency, from which it takes only import paths.
std::string safe_dependency_settings(const std::filesystem::path& folder, Variables variables);

/// The nearest one in or above the folder. It need not exist.
std::filesystem::path nearest_node_modules(std::filesystem::path folder);

}  // namespace assay::project
