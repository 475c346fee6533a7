// The strings that a regular expression matches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "tools/drt/choices.hpp"

namespace assay::drt {

struct Pattern {
    enum class Kind : uint8_t { sequence, alternatives, repetition, character };

    struct Range {
        char32_t first;
        char32_t last;
    };

    Kind kind = Kind::sequence;
    std::vector<Pattern> parts;
    Choices::Count count;
    /// Of a character, the plainest first.
    std::vector<Range> ranges;

    /// Takes ECMAScript's syntax, without what looks ahead, looks behind or refers back.
    static std::expected<Pattern, std::string> parse(std::string_view text);

    /// Narrows repetitions so that more of the strings have a length in this range.
    void aim_at_length(size_t least, size_t most);

    /// Appends the inside of a JSON string, and returns its length in characters.
    size_t write(Choices& choices, std::string& out) const;
};

}  // namespace assay::drt
