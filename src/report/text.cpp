#include "report/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/environment.hpp"

namespace assay::report {
namespace {

/// fmt's debug format knows Unicode, but also escapes the characters in `kept`, which are harmless.
std::string escape_except(std::string_view text, std::string_view kept) {
    std::string result;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find_first_of(kept));
        const std::string quoted = fmt::format("{:?}", piece);
        result.append(quoted, 1, quoted.size() - 2);
        result += text.substr(piece.size(), 1);
        text.remove_prefix(std::min(piece.size() + 1, text.size()));
    }
    return result;
}

}  // namespace

std::string printable(std::string_view text) { return escape_except(text, "\"\\"); }

std::string printable_lines(std::string_view text) {
    return escape_except(text.substr(0, text.find_last_not_of(" \r\n") + 1), "\"\\\n\t");
}

std::string markup_escaped(std::string_view text) {
    std::string xml;
    for (const char letter : printable_lines(text)) {
        switch (letter) {
            case '&': xml += "&amp;"; break;
            case '<': xml += "&lt;"; break;
            case '>': xml += "&gt;"; break;
            case '"': xml += "&quot;"; break;
            default: xml += letter;
        }
    }
    return xml;
}

std::string painted(bool colour, std::string_view style, std::string_view text) {
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, printable(text)) : printable(text);
}

bool wants_colour(std::FILE* stream) {
    return isatty(fileno(stream)) != 0 && !environment_variable("NO_COLOR") &&
           environment_variable("TERM") != "dumb";
}

}  // namespace assay::report
