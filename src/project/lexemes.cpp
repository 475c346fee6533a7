#include "project/lexemes.hpp"

#include <algorithm>
#include <cctype>

namespace assay::project {
namespace {

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

size_t string_size(std::string_view rest) {
    size_t size = 1;
    while (size < rest.size() && rest[size] != rest[0]) size += rest[size] == '\\' ? 2 : 1;
    return size + 1;
}

Lexeme first_lexeme(std::string_view rest) {
    using enum Lexeme::Kind;
    const auto lexeme = [&](Lexeme::Kind kind, size_t size) {
        return Lexeme{.kind = kind, .text = rest.substr(0, size)};
    };
    if (rest.starts_with("//")) return lexeme(comment, rest.find_first_of("\r\n"));
    if (rest.starts_with("/*")) {
        return lexeme(comment, std::min(rest.find("*/", 2), rest.size()) + 2);
    }
    if (rest[0] == '"' || rest[0] == '\'') return lexeme(string, string_size(rest));
    if (!is_in_word(rest[0])) return lexeme(symbol, 1);
    return lexeme(word, std::ranges::find_if_not(rest, is_in_word) - rest.begin());
}

}  // namespace

std::vector<Lexeme> split_solidity(std::string_view text) {
    std::vector<Lexeme> lexemes;
    for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
        lexemes.push_back(first_lexeme(text.substr(at)));
        lexemes.back().offset = at;
        at += lexemes.back().text.size();
    }
    return lexemes;
}

}  // namespace assay::project
