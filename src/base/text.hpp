// Text as people save it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/file.hpp"

namespace assay {

/// Editors write one, and most parsers reject it.
std::string_view without_byte_order_mark(std::string_view text);

/// The same, but it throws an InputError about `name` if the text is in UTF-16.
std::string_view checked_text(std::string_view name, std::string_view content);

/// The `checked_text` of a file.
std::string read_text(const std::filesystem::path& path, size_t limit = default_file_limit);

/// Hex that may be wrapped, or have spaces in it.
Bytes parse_spaced_hex(std::string_view text);

std::string without_blanks(std::string_view text);

}  // namespace assay
