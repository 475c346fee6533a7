// The settings that Forge would use, from all the places where it looks. Only this layer includes
// it.
#pragma once

#include <toml++/toml.h>
#include <filesystem>
#include <string>
#include <vector>

#include "project/dotenv.hpp"

namespace assay::project {

/// One flat profile, with keys in snake case, and `solc` in the place of `solc_version`.
struct Settings {
    toml::table values;
    std::vector<std::string> warnings{};
};

/// The FOUNDRY_* and DAPP_* variables of the environment, and beneath them those of .env.
/// HOME is there too, since it leads to the user's own foundry.toml.
Variables forge_variables(const std::filesystem::path& root);

/// From the user's ~/.foundry/foundry.toml, over that the folder's, and over both the variables.
/// Throws InputError.
Settings read_forge_settings(const std::filesystem::path& folder, const Variables& variables);

}  // namespace assay::project
