#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace assay::project {

/// That part of the user's cache folder. Nothing if it lies in the tree, or the way to it leads
/// through the tree: whoever wrote the code there could then write its builds and its proofs too.
std::optional<std::filesystem::path> cache_folder_outside(const std::filesystem::path& tree,
                                                          std::string_view part);

}  // namespace assay::project
