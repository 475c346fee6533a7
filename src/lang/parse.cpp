#include "lang/parse.hpp"

#include <fmt/format.h>

#include "lang/typer.hpp"

namespace assay::lang {
namespace {

template <class Read>
auto parse_with(std::string_view text, const Scope& scope, const ParseOptions& options,
                const Read& read) {
    const Document document{.name = options.origin, .text = text, .is_file = false};
    Tokens tokens = expression_tokens(document, text);
    Typer typer(tokens, scope,
                {.old = options.allows_old ? Usage::Old::allowed : Usage::Old::refused});
    return read(tokens, typer);
}

void expect_end(Tokens& tokens) {
    tokens.accept(";");
    if (tokens.at_end()) return;
    const Token& token = tokens.peek();
    std::string help;
    if (token.text == "and" || token.text == "or") {
        help = token.text == "and" ? "write `&&`" : "write `||`";
    } else if (token.text == ",") {
        help = "join conditions with `&&`";
    } else if (token.starts_line) {
        help = "a clause runs on to the next tag, so put `@dev` before prose that follows one";
    }
    tokens.fail_expecting("an operator or the end of the expression", help);
}

}  // namespace

Tokens expression_tokens(const Document& document, std::string_view code, size_t offset) {
    if (code.size() > most_expression_bytes) {
        document.fail({offset, offset},
                      fmt::format("the expression is longer than {} bytes", most_expression_bytes));
    }
    return {document, code, offset};
}

Phrase parse_whole_phrase(Tokens& tokens) {
    Phrase phrase = parse_phrase(tokens);
    expect_end(tokens);
    return phrase;
}

std::vector<Phrase> parse_phrase_list(Tokens& tokens) {
    std::vector<Phrase> phrases;
    if (tokens.at_end()) tokens.fail_expecting("what may change", "for no change, write `nothing`");
    if (!tokens.accept("nothing")) {
        do {
            phrases.push_back(parse_phrase(tokens));
        } while (tokens.accept(","));
    }
    return phrases;
}

std::vector<Phrase> parse_whole_list(Tokens& tokens) {
    std::vector<Phrase> phrases = parse_phrase_list(tokens);
    expect_end(tokens);
    return phrases;
}

Expr parse_expression(std::string_view text, const Scope& scope, const ParseOptions& options) {
    return parse_with(text, scope, options, [](Tokens& tokens, Typer& typer) {
        return typer.expression(parse_whole_phrase(tokens));
    });
}

Expr parse_condition(std::string_view text, const Scope& scope, const ParseOptions& options) {
    return parse_with(text, scope, options, [](Tokens& tokens, Typer& typer) {
        return typer.condition(parse_whole_phrase(tokens));
    });
}

std::vector<Expr> parse_locations(std::string_view text, const Scope& scope,
                                  const ParseOptions& options) {
    return parse_with(text, scope, options, [](Tokens& tokens, Typer& typer) {
        std::vector<Expr> places;
        for (const Phrase& phrase : parse_whole_list(tokens))
            places.push_back(typer.location(phrase));
        return places;
    });
}

}  // namespace assay::lang
