#include "chain/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace assay::chain {
namespace {

namespace fs = std::filesystem;

void search(const fs::path& folder, Subfolders subfolders, std::vector<fs::path>& found) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        std::string name = entry.path().filename().string();
        // Hidden files include the "._NAME" that macOS leaves beside each file.
        if (name.starts_with('.')) continue;
        name = lower_case(name);
        if (entry.is_directory()) {
            if (subfolders == Subfolders::search) search(entry.path(), subfolders, found);
        } else if (name.ends_with(".json") || name.ends_with(".json.zst")) {
            found.push_back(entry.path());
        }
    }
}

std::vector<fs::path> files_of(const fs::path& source, Subfolders subfolders) {
    if (!fs::exists(source)) throw InputError(source.string() + ": no such file or folder");
    if (!fs::is_directory(source)) return {source};
    std::vector<fs::path> found;
    search(source, subfolders, found);
    if (found.empty()) throw InputError(source.string() + ": holds no .json or .json.zst file");
    // Shorter names first, which puts numbered files in the order of their numbers.
    std::ranges::sort(found, {}, [](const fs::path& file) {
        return std::tuple(file.parent_path(), file.native().size(), file);
    });
    return found;
}

}  // namespace

std::vector<fs::path> json_files(std::span<const std::string> sources, Subfolders subfolders) {
    std::vector<fs::path> files;
    std::set<fs::path> seen;
    try {
        for (const std::string& source : sources) {
            for (const fs::path& file : files_of(source, subfolders)) {
                if (seen.insert(fs::absolute(file).lexically_normal()).second)
                    files.push_back(file);
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
    }
    return files;
}

}  // namespace assay::chain
