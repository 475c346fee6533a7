// Solidity's text in pieces, for what the compiler does not report: comments, and the imports of
// text that it has not been given yet.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace assay::project {

struct Lexeme {
    enum class Kind : uint8_t { comment, string, word, symbol };

    Kind kind = Kind::symbol;
    size_t offset = 0;
    /// With its quotes or comment marks, and without the end of its line.
    std::string_view text;
};

/// Leaves out blank space. Takes any text.
std::vector<Lexeme> split_solidity(std::string_view text);

}  // namespace assay::project
