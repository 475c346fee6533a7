#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace assay {

/// The file appears whole or not at all, even to another process that writes it too. Makes its
/// folder. Throws InputError.
void write_atomically(const std::filesystem::path& path, std::string_view content);

/// As `read_maybe_compressed` reads it.
std::string compress(std::string_view content);

/// Where assay keeps what it can make or fetch again.
std::filesystem::path user_cache_folder();

}  // namespace assay
