#include "lang/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace assay::lang {
namespace {

/// One comes before any that starts it.
constexpr std::array long_symbols = {
    "==>", "<<=", ">>=", "**", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "=>",
    "->",  "..",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--"};
constexpr std::string_view short_symbols = "+-*/%&|^~!<>=?:.,;()[]{}";

/// What a word processor puts in place of what was typed.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> lookalikes = {{
    {"\u2264", "<="},
    {"\u2265", ">="},
    {"\u2260", "!="},
    {"\u21d2", "==>"},
    {"\u2212", "-"},
    {"\u2013", "-"},
    {"\u201c", "\""},
    {"\u2200", "forall"},
}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

size_t number_size(std::string_view rest) {
    const bool is_hex = rest.starts_with("0x");
    size_t size = 0;
    for (; size < rest.size(); ++size) {
        const bool joins_digit = !is_hex && size + 1 < rest.size() && is_digit(rest[size + 1]);
        const bool is_sign = rest[size] == '-' && std::tolower(rest[size - 1]) == 'e';
        if (!is_in_word(rest[size]) && !(joins_digit && (rest[size] == '.' || is_sign))) break;
    }
    return size;
}

class Scanner {
public:
    Scanner(const Document& document, std::string_view code, size_t offset)
        : document_(document), rest_(code), at_(offset) {}

    Token next() {
        Token token;
        const size_t previous_end = at_;
        while (skip_blank(token)) {
        }
        if (rest_.empty()) {
            token.span = {previous_end, previous_end};
            token.starts_line = true;
            return token;
        }
        const auto [kind, size] = measure();
        token.kind = kind;
        token.span = {at_, at_ + size};
        token.text = advance(size);
        return token;
    }

private:
    std::string_view advance(size_t size) {
        const std::string_view passed = rest_.substr(0, size);
        rest_.remove_prefix(passed.size());
        at_ += passed.size();
        return passed;
    }

    bool skip_blank(Token& token) {
        for (const std::string_view blank : {" ", "\t", "\r", "\n", "\u00a0"}) {
            if (!rest_.starts_with(blank)) continue;
            token.starts_line |= advance(blank.size()) == "\n" || blank == "\r";
            return true;
        }
        if (rest_.starts_with("//")) {
            const std::string_view comment = advance(rest_.find_first_of("\r\n"));
            if (comment.starts_with("///")) token.comments.push_back(comment.substr(3));
            return true;
        }
        if (!rest_.starts_with("/*")) return false;
        const size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos)
            document_.fail({at_, at_ + 2}, "this comment never ends");
        token.starts_line |= advance(end + 2).contains('\n');
        return true;
    }

    [[nodiscard]] std::pair<Token::Kind, size_t> measure() const {
        using enum Token::Kind;
        if (is_digit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
            return {number, number_size(rest_)};
        }
        for (const std::string_view prefix : {"", "hex", "unicode"}) {
            if (!rest_.starts_with(prefix)) continue;
            const std::string_view quote = rest_.substr(prefix.size(), 1);
            if (quote == "\"" || quote == "'") return {string, string_size(prefix)};
        }
        if (is_in_word(rest_[0])) {
            return {word, std::ranges::find_if_not(rest_, is_in_word) - rest_.begin()};
        }
        for (const std::string_view text : long_symbols) {
            if (rest_.starts_with(text)) return {symbol, text.size()};
        }
        if (short_symbols.contains(rest_[0])) return {symbol, 1};
        std::string help;
        for (const auto& [letter, meant] : lookalikes) {
            if (rest_.starts_with(letter)) help = fmt::format("write `{}`", meant);
        }
        document_.fail({at_, at_ + 1}, "this character has no meaning here", help);
    }

    [[nodiscard]] size_t string_size(std::string_view prefix) const {
        for (size_t size = prefix.size() + 1; size < rest_.size(); ++size) {
            if (rest_[size] == rest_[prefix.size()]) return size + 1;
            if (rest_[size] == '\\' && size + 1 < rest_.size()) ++size;
            if (rest_[size] == '\n' || rest_[size] == '\r') break;
        }
        document_.fail({at_, at_ + 1}, "this string never ends");
    }

    const Document& document_;
    std::string_view rest_;
    size_t at_;
};

}  // namespace

Tokens::Tokens(const Document& document, std::string_view code, size_t offset)
    : document_(document), code_(code), offset_(offset), taken_end_(offset) {
    Scanner scanner(document, code, offset);
    do {
        tokens_.push_back(scanner.next());
    } while (tokens_.back().kind != Token::Kind::end);
}

const Token& Tokens::peek(size_t ahead) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

bool Tokens::has_word(std::string_view word) const {
    return std::ranges::contains(tokens_, word, &Token::text);
}

std::string Tokens::text_of(Span span) const {
    return on_one_line(code_.substr(span.begin - offset_, span.end - span.begin));
}

const Token& Tokens::take() {
    const Token& token = peek();
    ++next_;
    taken_end_ = token.span.end;
    return token;
}

bool Tokens::accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
}

void Tokens::expect(std::string_view text) {
    if (!accept(text)) fail_expecting(fmt::format("`{}`", text));
}

void Tokens::expect_closing_angle() {
    if (at(">") || !peek().text.starts_with('>')) return expect(">");
    Token& token = tokens_[next_];
    token.text.remove_prefix(1);
    taken_end_ = ++token.span.begin;
}

const Token& Tokens::expect_word(std::string_view what) {
    if (peek().kind != Token::Kind::word) fail_expecting(what);
    return take();
}

void Tokens::fail_expecting(std::string_view what, std::string_view help) const {
    if (at("=")) help = "to compare, write `==`";
    if (at("=>") || at("->")) help = "an implication is written `==>`";
    const std::string found =
        at_end() ? "but the text ends" : fmt::format("found `{}`", peek().text.substr(0, 40));
    document_.fail(peek().span, fmt::format("expected {}, {}", what, found), help);
}

}  // namespace assay::lang
