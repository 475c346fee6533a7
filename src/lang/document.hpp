// Text that a user wrote, and errors that point into it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace assay::lang {

/// Bytes of a Document.
struct Span {
    size_t begin = 0;
    size_t end = 0;
};

/// Does not own its text.
struct Document {
    std::string name;
    std::string_view text;
    /// Whether a message gives a line and a column after the name.
    bool is_file = true;

    /// From 1.
    [[nodiscard]] unsigned line_of(size_t offset) const;
    /// The place, the message, the line with carets under the span, and the help if there is any.
    [[nodiscard]] std::string describe(Span span, std::string_view message,
                                       std::string_view help = {}) const;
    /// Throws that as an InputError.
    [[noreturn]] void fail(Span span, std::string_view message, std::string_view help = {}) const;
};

/// "did you mean `x`?", or nothing if no candidate is close.
std::string suggest(std::string_view word, std::span<const std::string> candidates);

/// With each run of blank space as one space, and none at the ends.
std::string on_one_line(std::string_view text);

}  // namespace assay::lang
