// The pieces of the HTML page. Text reaches it only through `markup_escaped`, and no attribute
// holds any: links are made of numbers.
#pragma once

#include <string>
#include <string_view>

#include "report/run.hpp"

namespace assay::report::html {

/// `<name class="style">text</name>`, or nothing if there is no text.
std::string element(std::string_view name, std::string_view style, std::string_view text);

/// A verdict or a status, in its colour.
std::string badge(std::string_view word);

/// Links to the line, if the page shows its file.
std::string link(const Run& run, const std::optional<check::SourceLine>& place);

std::string result_card(const Run& run, const check::Result& result);

/// The project's own files and any other that a verdict or a finding is in, with those beside it.
std::string annotated_sources(const Run& run);

std::string_view style_sheet();

}  // namespace assay::report::html
