// A Hardhat project's settings are in a script, which is never run. They are taken from what the
// compiler recorded in the last build.
#pragma once

#include <filesystem>

#include "project/foundry_settings.hpp"

namespace assay::project {

/// Forge's settings for the same code. Where files were compiled in several ways, they are those of
/// most files in `target`. Throws InputError if Hardhat has not built the project.
Settings read_hardhat_settings(const std::filesystem::path& script,
                               const std::filesystem::path& target);

}  // namespace assay::project
