#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace assay::project {

using Variables = std::map<std::string, std::string>;

/// Those of the folder's .env, if it has one. As under Forge, the first line for a name counts.
Variables read_dotenv(const std::filesystem::path& folder);

}  // namespace assay::project
