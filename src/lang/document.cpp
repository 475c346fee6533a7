#include "lang/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/spelling.hpp"

namespace assay::lang {
namespace {

/// The most that is shown of a line on either side of an error's start.
constexpr size_t most_shown = 120;

bool starts_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; }

size_t letters_in(std::string_view text) { return std::ranges::count_if(text, starts_letter); }

}  // namespace

unsigned Document::line_of(size_t offset) const {
    return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

std::string Document::describe(Span span, std::string_view message, std::string_view help) const {
    const size_t begin = std::min(span.begin, text.size());
    const size_t line_start = text.substr(0, begin).rfind('\n') + 1;
    size_t first = std::max(line_start, begin - std::min(begin, most_shown));
    size_t last = std::min({text.find_first_of("\r\n", begin), text.size(), begin + most_shown});
    while (first < begin && !starts_letter(text[first])) ++first;
    while (last < text.size() && !starts_letter(text[last])) ++last;

    std::string shown(text.substr(first, last - first));
    std::ranges::replace_if(shown, [](unsigned char byte) { return std::iscntrl(byte); }, ' ');
    const size_t indent = letters_in(text.substr(first, begin - first));
    const size_t width = letters_in(text.substr(begin, std::clamp(span.end, begin, last) - begin));
    const size_t column = 1 + letters_in(text.substr(line_start, begin - line_start));
    const std::string place =
        is_file ? fmt::format("{}:{}:{}", name, line_of(begin), column) : name;
    return fmt::format("{}: {}\n    {}\n    {}{}{}{}", place, message, shown,
                       std::string(indent, ' '), std::string(std::max(width, size_t{1}), '^'),
                       help.empty() ? "" : "\n    help: ", help);
}

void Document::fail(Span span, std::string_view message, std::string_view help) const {
    throw InputError(describe(span, message, help));
}

std::string suggest(std::string_view word, std::span<const std::string> candidates) {
    // Any two short names are close, and a long one would take long to compare.
    if (word.size() < 3 || word.size() > 100) return "";
    const std::string guess = suggestion(word, candidates);
    return guess.empty() ? "" : guess.substr(guess.find("did"));
}

std::string on_one_line(std::string_view text) {
    std::string line;
    for (const char letter : text) {
        if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
            line += letter;
        } else if (!line.empty() && line.back() != ' ') {
            line += ' ';
        }
    }
    if (line.ends_with(' ')) line.pop_back();
    return line;
}

}  // namespace assay::lang
