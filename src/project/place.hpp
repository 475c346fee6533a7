// Which project a path belongs to.
#pragma once

#include <filesystem>
#include <optional>

namespace assay::project {

/// Both paths are absolute.
struct Place {
    std::filesystem::path root;
    /// `root`, or the one file or folder in it that is wanted.
    std::filesystem::path target;
    /// Whether `target` is a file that no project holds. Then `root` is its folder.
    bool is_lone_file = false;
};

/// Throws InputError if there is no such path.
Place place_of(const std::filesystem::path& path);

/// The folder's hardhat.config, unless it has a foundry.toml too.
std::optional<std::filesystem::path> hardhat_script_in(const std::filesystem::path& folder);

/// By the names alone. A folder is within itself.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace assay::project
