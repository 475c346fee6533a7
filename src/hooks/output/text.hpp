// Text that anyone may have chosen, on its way into a file.
#pragma once

#include <string>
#include <string_view>

namespace assay::hooks {

/// What is not UTF-8 becomes U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// In quotes, and all ASCII.
std::string json_string(std::string_view text);

/// In quotes, with an apostrophe wherever a spreadsheet could see the start of a formula.
std::string csv_string(std::string_view text);

}  // namespace assay::hooks
