// Whole files. Every failure throws an InputError that names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace assay {

/// The most that is read from one file, before or after decompression, unless a caller says more.
inline constexpr size_t default_file_limit = size_t{1} << 30U;

std::string read_file(const std::filesystem::path& path, size_t limit = default_file_limit);

/// Also decompresses the file, if it starts like a zstd stream.
std::string read_maybe_compressed(const std::filesystem::path& path,
                                  size_t limit = default_file_limit);

}  // namespace assay
