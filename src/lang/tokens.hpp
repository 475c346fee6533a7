// The words and symbols of expressions and of the contract language.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lang/document.hpp"

namespace assay::lang {

struct Token {
    enum class Kind : uint8_t { word, number, string, symbol, end };

    Kind kind = Kind::end;
    std::string_view text;
    Span span;
    bool starts_line = false;
    /// The `///` lines before it, without their marks.
    std::vector<std::string_view> comments;
};

/// A cursor over tokens. Its errors are InputErrors that point into the document.
class Tokens {
public:
    /// `code` stands at `offset` in the document, and may differ from the text there by blanks.
    Tokens(const Document& document, std::string_view code, size_t offset = 0);

    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] const Token& peek(size_t ahead = 0) const;
    [[nodiscard]] bool at(std::string_view text) const { return peek().text == text; }
    [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::end; }
    /// From `begin` to the end of the last token that was taken.
    [[nodiscard]] Span since(size_t begin) const { return {begin, taken_end_}; }
    [[nodiscard]] bool has_word(std::string_view word) const;
    /// On one line.
    [[nodiscard]] std::string text_of(Span span) const;

    const Token& take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    /// Takes the first `>` of `>>` or `>=` too.
    void expect_closing_angle();
    const Token& expect_word(std::string_view what);
    /// "expected WHAT, found ..."
    [[noreturn]] void fail_expecting(std::string_view what, std::string_view help = {}) const;

private:
    const Document& document_;
    std::string_view code_;
    size_t offset_;
    std::vector<Token> tokens_;
    size_t next_ = 0;
    size_t taken_end_;
};

}  // namespace assay::lang
