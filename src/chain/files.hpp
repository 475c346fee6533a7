#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace assay::chain {

enum class Subfolders { skip, search };

/// The files named, and the `.json` and `.json.zst` files of the folders named, each once.
/// Throws InputError for a source that does not exist and for a folder with no such file.
std::vector<std::filesystem::path> json_files(std::span<const std::string> sources,
                                              Subfolders subfolders);

}  // namespace assay::chain
