#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace assay::project {

using Variables = std::map<std::string, std::string>;

/// Whether the variable is a FOUNDRY_* or DAPP_* one.
bool is_forge_setting(std::string_view name);

/// Those of the folder's .env, if it has one. As under Forge, the first line for a name counts.
/// Throws InputError if it holds a setting that Forge would miss, or one made from other variables.
Variables read_dotenv(const std::filesystem::path& folder);

}  // namespace assay::project
