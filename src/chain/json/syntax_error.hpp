#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace assay::chain {

/// The line, column and cause of the first fault in a JSON text, which simdjson does not give.
std::optional<std::string> find_syntax_error(std::string_view text);

}  // namespace assay::chain
