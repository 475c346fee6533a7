// Forge obeys foundry.toml even where it names a program to run, and no flag or variable overrides
// all such keys. So Forge is given a new file that holds only the keys known to be harmless.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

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
    std::vector<std::string> warnings;
    /// `fail_on_revert` of `[invariant]`.
    bool fails_on_revert = false;
    bool is_lone_file = false;
};

/// Reads the default profile of the folder's foundry.toml, if any, and over it the profile that
/// $FOUNDRY_PROFILE names. Throws InputError.
/// If `skip` is given, it replaces the file's own.
FoundryConfig read_foundry_config(const std::filesystem::path& folder, bool unoptimised = false,
                                  const std::vector<std::string>* skip = nullptr);

/// Forge's defaults, for a project that is this one file and the nearest node_modules.
FoundryConfig lone_file_config(const std::filesystem::path& file);

/// The nearest one in or above the folder. It need not exist.
std::filesystem::path nearest_node_modules(std::filesystem::path folder);

}  // namespace assay::project
