#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace assay {

/// Says so if JSON is nested past the limit that simdjson keeps. Ask before nlohmann's parser gets
/// text from outside: it takes 80 bytes for each bracket, and copies and prints by recursion.
inline std::optional<std::string> find_deep_nesting(std::string_view json) {
    constexpr int most_depth = 1024;
    int depth = 0;
    bool is_in_string = false;
    for (size_t at = 0; at < json.size() && depth >= 0; ++at) {
        const char letter = json[at];
        if (letter == '\\') ++at;
        if (letter == '"') is_in_string = !is_in_string;
        if (is_in_string) continue;
        if (letter == ']' || letter == '}') --depth;
        if ((letter == '[' || letter == '{') && ++depth > most_depth)
            return "it is nested more than " + std::to_string(most_depth) + " deep";
    }
    return std::nullopt;
}

}  // namespace assay
