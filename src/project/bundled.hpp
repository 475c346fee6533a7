// An installed package brings a solc and a forge, for users who have none of their own.
#pragma once

#include <filesystem>

namespace assay::project {

/// Where they are, going by where this program is. It may not exist.
std::filesystem::path bundled_folder();

inline bool is_bundled(const std::filesystem::path& program) {
    return program.parent_path() == bundled_folder();
}

}  // namespace assay::project
