// For layers below `project`, whose ScratchFolder ties these two to a scope.
#pragma once

#include <filesystem>

namespace assay {

/// A new private folder, by a path with no link in it. Throws InputError.
std::filesystem::path make_scratch_folder();

void remove_scratch_folder(const std::filesystem::path& folder) noexcept;

}  // namespace assay
