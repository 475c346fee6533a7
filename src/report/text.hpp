// Text on its way to a terminal.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace assay::report {

/// Why a run without results is `unknown`.
inline constexpr std::string_view no_results =
    "nothing was proved, as no check_*, prove_* or invariant_* test was found or selected";

/// Spells out whatever could move the cursor, start a line, reorder text or hide it: "\x1b".
std::string printable(std::string_view text);

/// The same, but keeps line breaks and tabs, and drops blank space at the end.
std::string printable_lines(std::string_view text);

/// For XML and HTML. They cannot hold control characters at all, so those are spelt out first.
std::string markup_escaped(std::string_view text);

/// Printable, and in a style such as "1;31" if colour is wanted.
std::string painted(bool colour, std::string_view style, std::string_view text);

/// Whether the stream is a terminal whose user has not asked for plain text.
bool wants_colour(std::FILE* stream);

}  // namespace assay::report
