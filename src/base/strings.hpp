// What the standard library lacks for ASCII text.
#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

inline constexpr std::string_view blank_space = " \t\r\n";

/// Without the blank space at either end.
constexpr std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blank_space), text.size()));
    return text.substr(0, text.find_last_not_of(blank_space) + 1);
}

inline std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) letter = std::tolower(static_cast<unsigned char>(letter));
    return lowered;
}

/// With each `old`, which may not be empty, replaced.
inline std::string replace_all(std::string text, std::string_view old, std::string_view with) {
    for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size()) {
        text.replace(at, old.size(), with);
    }
    return text;
}

/// Views of what lies between the separators, but for the empty ones.
inline std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (const auto piece : std::views::split(text, separator)) {
        if (!piece.empty()) pieces.emplace_back(piece);
    }
    return pieces;
}

/// Nothing unless all of the text is one number that fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text, int radix = 10) {
    Number number = 0;
    const char* end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, radix);
    return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

/// "1 block", "2 blocks"
inline std::string counted(uint64_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace assay
