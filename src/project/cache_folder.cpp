#include "project/cache_folder.hpp"

#include "base/atomic_file.hpp"

namespace assay::project {

namespace fs = std::filesystem;

std::optional<fs::path> cache_folder_outside(const fs::path& tree, std::string_view part) {
    fs::path folder = fs::absolute(user_cache_folder() / part);
    std::error_code absent;
    for (fs::path step = folder; step.has_relative_path(); step = step.parent_path()) {
        for (fs::path real = fs::weakly_canonical(step, absent); real.has_relative_path();
             real = real.parent_path()) {
            if (fs::equivalent(real, tree, absent)) return std::nullopt;
        }
    }
    return folder;
}

}  // namespace assay::project
