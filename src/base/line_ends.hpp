// Old Macintosh files end each line with a CR alone.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace assay {

/// The first CR from `start` on that no LF follows.
constexpr size_t find_bare_cr(std::string_view text, size_t start = 0) {
    size_t at = text.find('\r', start);
    while (at != std::string_view::npos && text.substr(at).starts_with("\r\n")) {
        at = text.find('\r', at + 1);
    }
    return at;
}

/// With an LF for each bare CR, so that no offset moves.
inline std::string without_bare_cr(std::string text) {
    for (size_t at = 0; (at = find_bare_cr(text, at)) != std::string::npos;) text[at] = '\n';
    return text;
}

}  // namespace assay
