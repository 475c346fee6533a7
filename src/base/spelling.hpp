// Guesses what a mistyped name was meant to be.
#pragma once

#include <algorithm>
#include <cctype>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay {

/// The fewest letters to add, drop or change, whatever their case.
inline size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> row(to.size() + 1);
    std::ranges::iota(row, 0);
    for (const unsigned char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= to.size(); ++i) {
            const bool differs =
                std::tolower(letter) != std::tolower(static_cast<unsigned char>(to[i - 1]));
            const size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + differs});
            diagonal = std::exchange(row[i], best);
        }
    }
    return row.back();
}

/// "; did you mean `total`?", or nothing if no known name is close.
template <class Names>
std::string suggestion(std::string_view typed, const Names& known) {
    std::string best;
    size_t limit = 2 + (typed.size() / 4) + (typed.size() > 3 ? 1 : 0);
    for (const std::string_view name : known) {
        if (const size_t distance = edit_distance(typed, name); distance < limit) {
            limit = distance;
            best = name;
        }
    }
    return best.empty() ? "" : "; did you mean `" + best + "`?";
}

}  // namespace assay
