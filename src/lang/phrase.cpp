#include "lang/phrase.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "lang/parse.hpp"

namespace assay::lang {
namespace {

using enum Phrase::Kind;

/// `?:` comes between the first two.
constexpr std::array<std::pair<std::string_view, int>, 20> precedences = {{
    {"==>", 1}, {"||", 3}, {"&&", 4}, {"==", 5}, {"!=", 5}, {"<", 6},   {"<=", 6},
    {">", 6},   {">=", 6}, {"|", 7},  {"^", 8},  {"&", 9},  {"<<", 10}, {">>", 10},
    {"+", 11},  {"-", 11}, {"*", 12}, {"/", 12}, {"%", 12}, {"**", 13},
}};
constexpr int conditional_precedence = 2;

constexpr std::array<std::pair<std::string_view, unsigned long>, 8> units = {{
    {"wei", 1},
    {"gwei", 1'000'000'000},
    {"ether", 1'000'000'000'000'000'000},
    {"seconds", 1},
    {"minutes", 60},
    {"hours", 3600},
    {"days", 86'400},
    {"weeks", 604'800},
}};

/// Zero when the table lacks it.
template <class Table>
auto look_up(const Table& table, std::string_view key) {
    const auto found = std::ranges::find(table, key, &Table::value_type::first);
    return found == table.end() ? 0 : found->second;
}

class PhraseParser {
public:
    explicit PhraseParser(Tokens& tokens) : tokens_(tokens) {}

    /// With no operator that binds less tightly than `least`.
    Phrase expression(int least = 1) {
        const size_t begin = tokens_.peek().span.begin;
        check_depth(++nesting_);
        Phrase left = operand();
        while (true) {
            const std::string_view symbol = tokens_.peek().text;
            const int precedence = symbol == "?" ? conditional_precedence : precedence_of(symbol);
            if (precedence < least) break;
            tokens_.take();
            Phrase joined = around(symbol == "?" ? conditional : binary, symbol, std::move(left));
            if (symbol == "?") {
                joined.parts.push_back(expression());
                tokens_.expect(":");
            }
            const bool groups_right = symbol == "?" || symbol == "==>" || symbol == "**";
            joined.parts.push_back(expression(precedence + (groups_right ? 0 : 1)));
            left = finish(std::move(joined), begin);
        }
        --nesting_;
        return left;
    }

private:
    static Phrase around(Phrase::Kind kind, std::string_view text, Phrase first) {
        Phrase phrase{.kind = kind, .text = std::string(text)};
        phrase.parts.push_back(std::move(first));
        return phrase;
    }

    static Phrase leaf(Phrase::Kind kind, const Token& token) {
        return {.kind = kind, .text = std::string(token.text), .span = token.span};
    }

    void check_depth(size_t depth) const {
        if (depth <= most_expression_depth) return;
        tokens_.document().fail(
            tokens_.peek().span,
            fmt::format("the expression is nested more than {} deep", most_expression_depth));
    }

    [[nodiscard]] Phrase finish(Phrase phrase, size_t begin) const {
        phrase.span = tokens_.since(begin);
        for (const Phrase& part : phrase.parts)
            phrase.depth = std::max(phrase.depth, part.depth + 1);
        check_depth(phrase.depth);
        return phrase;
    }

    Phrase operand() {
        const size_t begin = tokens_.peek().span.begin;
        if (tokens_.at("!") || tokens_.at("-") || tokens_.at("~")) {
            const std::string_view symbol = tokens_.take().text;
            return finish(around(unary, symbol, expression(precedence_of("**") + 1)), begin);
        }
        if (tokens_.accept("forall")) return quantified(begin);
        Phrase phrase = primary();
        while (true) {
            if (tokens_.accept(".")) {
                phrase = around(member, tokens_.expect_word("a member").text, std::move(phrase));
            } else if (tokens_.accept("[")) {
                phrase = around(index, "", std::move(phrase));
                phrase.parts.push_back(expression());
                tokens_.expect("]");
            } else if (tokens_.accept("(")) {
                phrase = around(call, "", std::move(phrase));
                list(")", [&] { phrase.parts.push_back(expression()); });
            } else {
                return phrase;
            }
            phrase = finish(std::move(phrase), begin);
        }
    }

    template <class Item>
    void list(std::string_view closing, const Item& item) {
        while (!tokens_.accept(closing)) {
            item();
            if (!tokens_.at(closing) && !tokens_.accept(",")) {
                tokens_.fail_expecting(fmt::format("`{}`", closing));
            }
        }
    }

    Phrase type_name() {
        const size_t begin = tokens_.peek().span.begin;
        Phrase type = leaf(name, tokens_.expect_word("a type"));
        while (tokens_.accept(".")) {
            const std::string_view inner = tokens_.expect_word("a type").text;
            type = finish(around(member, inner, std::move(type)), begin);
        }
        tokens_.accept("payable");
        return type;
    }

    /// `forall (T x, U y) e` is two quantifiers, and `x: T` means `T x`.
    Phrase quantified(size_t begin) {
        constexpr std::string_view example = "write `forall (address a) ...`";
        if (!tokens_.accept("(")) tokens_.fail_expecting("`(`", example);
        std::vector<Phrase> binders;
        list(")", [&] {
            if (tokens_.peek(1).text == ":") {
                const std::string_view bound = tokens_.expect_word("a name").text;
                tokens_.take();
                binders.push_back(around(forall, bound, type_name()));
                return;
            }
            Phrase type = type_name();
            if (tokens_.peek().kind != Token::Kind::word) tokens_.fail_expecting("a name", example);
            binders.push_back(around(forall, tokens_.take().text, std::move(type)));
        });
        if (binders.empty())
            tokens_.document().fail(tokens_.since(begin), "this binds nothing", example);
        Phrase body = expression();
        for (; !binders.empty(); binders.pop_back()) {
            binders.back().parts.push_back(std::move(body));
            body = finish(std::move(binders.back()), begin);
        }
        return body;
    }

    Phrase primary() {
        const Token& token = tokens_.peek();
        if (tokens_.accept("(")) {
            Phrase inner = expression();
            tokens_.expect(")");
            return inner;
        }
        if (token.kind == Token::Kind::string) return leaf(string, tokens_.take());
        if (token.kind == Token::Kind::number) {
            Phrase literal = leaf(number, tokens_.take());
            if (!tokens_.peek().starts_line && look_up(units, tokens_.peek().text) != 0) {
                literal.parts.push_back(leaf(name, tokens_.take()));
            }
            return finish(std::move(literal), token.span.begin);
        }
        Phrase named = leaf(name, tokens_.expect_word("an expression"));
        if (!tokens_.at("{") || tokens_.peek(2).text != ":") return named;
        tokens_.take();
        named.kind = record;
        list("}", [&] {
            named.parts.push_back(leaf(name, tokens_.expect_word("a field")));
            tokens_.expect(":");
            named.parts.push_back(expression());
        });
        return finish(std::move(named), token.span.begin);
    }

    Tokens& tokens_;
    size_t nesting_ = 0;
};

std::optional<mpq_class> decimal_value(std::string digits) {
    constexpr int most_exponent = 4000;
    int exponent = 0;
    if (const size_t mark = digits.find_first_of("eE"); mark != std::string::npos) {
        const char* end = digits.data() + digits.size();
        const auto read = std::from_chars(digits.data() + mark + 1, end, exponent);
        const bool is_good = read.ec == std::errc{} && read.ptr == end;
        if (!is_good || exponent > most_exponent || exponent < -most_exponent) return std::nullopt;
        digits.resize(mark);
    }
    if (const size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        exponent -= static_cast<int>(digits.size() - point);
    }
    Integer mantissa;
    if (mantissa.set_str(digits, 10) != 0) return std::nullopt;
    Integer scale;
    mpz_ui_pow_ui(scale.get_mpz_t(), 10, std::abs(exponent));
    return exponent < 0 ? mpq_class(mpq_class(mantissa) / scale) : mpq_class(mantissa * scale);
}

/// Takes one escape, without its backslash, off the front of `rest`.
Bytes take_escape(std::string_view& rest) {
    constexpr std::string_view escapes = "nrt\\\"'";
    constexpr std::string_view meanings = "\n\r\t\\\"'";
    const size_t simple = escapes.find(rest[0]);
    if (simple != std::string_view::npos) {
        rest.remove_prefix(1);
        return {static_cast<uint8_t>(meanings[simple])};
    }
    if (rest[0] != 'x' || rest.size() < 3) throw InputError("it has an unknown escape");
    rest.remove_prefix(3);
    return parse_hex({rest.data() - 2, 2});
}

}  // namespace

std::string Phrase::dotted() const {
    if (kind == name) return text;
    const std::string outer = kind == member ? parts[0].dotted() : "";
    return outer.empty() ? "" : outer + "." + text;
}

Phrase parse_phrase(Tokens& tokens) { return PhraseParser(tokens).expression(); }

int precedence_of(std::string_view symbol) { return look_up(precedences, symbol); }

mpq_class number_value(const Phrase& number, const Document& document) {
    std::string digits = number.text;
    std::erase(digits, '_');
    std::optional<mpq_class> value;
    if (!digits.starts_with("0x")) {
        value = decimal_value(digits);
    } else if (Integer whole; whole.set_str(digits.substr(2), 16) == 0) {
        value = whole;
    }
    if (!value) document.fail(number.span, "this is not a number, or is too large a one");
    if (!number.parts.empty()) *value *= look_up(units, number.parts[0].text);
    return *value;
}

Bytes string_value(const Phrase& string, const Document& document) try {
    std::string_view rest = string.text;
    rest.remove_prefix(rest.find_first_of("\"'") + 1);
    rest.remove_suffix(1);
    if (string.text.starts_with("hex")) {
        std::string digits(rest);
        std::erase(digits, '_');
        return parse_hex(digits);
    }
    Bytes bytes;
    while (!rest.empty()) {
        const auto letter = static_cast<uint8_t>(rest[0]);
        rest.remove_prefix(1);
        append(bytes, letter == '\\' ? take_escape(rest) : Bytes{letter});
    }
    return bytes;
} catch (const InputError& error) {
    document.fail(string.span, std::string("cannot read this string: ") + error.what());
}

}  // namespace assay::lang
