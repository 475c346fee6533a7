#pragma once

#include <ranges>
#include <string>
#include <string_view>

namespace assay::report {

/// Lines of at most 100 columns, each of which starts with `indent` spaces; at least one.
inline std::string wrapped(std::string_view text, size_t indent) {
    constexpr size_t width = 100;
    std::string lines(indent - 1, ' ');
    size_t column = indent - 1;
    for (const auto word : std::views::split(text, ' ')) {
        if (column >= indent && column + 1 + word.size() > width) {
            column = indent - 1;
            lines += '\n' + std::string(column, ' ');
        }
        lines += ' ' + std::string(word.begin(), word.end());
        column += 1 + word.size();
    }
    return lines + '\n';
}

}  // namespace assay::report
