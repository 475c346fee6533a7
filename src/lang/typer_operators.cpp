#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/arithmetic.hpp"
#include "lang/typer.hpp"

namespace assay::lang {
namespace {

using Kind = Expr::Kind;

constexpr auto binary_operators = std::to_array<std::pair<std::string_view, Kind>>({
    {"+", Kind::add},         {"-", Kind::subtract},       {"*", Kind::multiply},
    {"/", Kind::divide},      {"%", Kind::remainder},      {"**", Kind::power},
    {"<<", Kind::shift_left}, {">>", Kind::shift_right},   {"&", Kind::bit_and},
    {"|", Kind::bit_or},      {"^", Kind::bit_xor},        {"==", Kind::equal},
    {"!=", Kind::not_equal},  {"<", Kind::less},           {"<=", Kind::less_equal},
    {">", Kind::greater},     {">=", Kind::greater_equal}, {"&&", Kind::logical_and},
    {"||", Kind::logical_or}, {"==>", Kind::logical_or},
});

Kind kind_of(std::string_view symbol) {
    return std::ranges::find(binary_operators, symbol, &std::pair<std::string_view, Kind>::first)
        ->second;
}

bool is_unbounded(const Expr& value) { return value.type->kind == Type::Kind::integer; }
bool is_fixed_bytes(const Expr& value) { return value.type->kind == Type::Kind::fixed_bytes; }
bool is_literal(const Expr& value) {
    return value.kind == Kind::text || (value.kind == Kind::constant && is_unbounded(value));
}

/// As in `name == "text"`, which stands for a comparison of their hashes.
bool compares_to_text(const Expr& left, const Expr& right) {
    return left.type->kind == Type::Kind::bytes && right.type->kind == Type::Kind::bytes &&
           (left.kind == Kind::text || right.kind == Kind::text);
}

/// A type that holds all the values of both numbers.
TypeRef common_number(const Expr& left, const Expr& right) {
    const auto covers = [](const Expr& wide, const Expr& narrow) {
        return is_literal(narrow) ? fits(*wide.type, narrow.value)
                                  : holds(*wide.type, *narrow.type);
    };
    if (!is_unbounded(left) && covers(left, right)) return left.type;
    return covers(right, left) ? right.type : unbounded_integer();
}

/// Pads it on the right.
Expr widened(Expr bytes, const TypeRef& type) {
    const unsigned padding = type->bits - bytes.type->bits;
    if (padding == 0) return bytes;
    return operation(
        Kind::cast, type,
        operation(Kind::shift_left, unbounded_integer(), std::move(bytes), constant(padding)));
}

std::optional<Expr> literal_as(const Expr& literal, const TypeRef& type) {
    const size_t size = type->bits / 8;
    if (literal.kind == Kind::text) {
        if (type->kind != Type::Kind::fixed_bytes || literal.bytes.size() > size)
            return std::nullopt;
        Bytes padded = literal.bytes;
        padded.resize(size);
        return constant(to_integer(to_word(padded)), type);
    }
    if (type->kind != Type::Kind::fixed_bytes && type->kind != Type::Kind::address)
        return std::nullopt;
    // With fewer digits it would be unclear at which end the zeros go.
    const size_t digits = literal.text.size() - std::ranges::count(literal.text, '_');
    const bool is_full = literal.text.starts_with("0x") && digits == 2 + (2 * size);
    if (literal.value != 0 && !(is_full && fits(*type, literal.value))) return std::nullopt;
    return constant(literal.value, type);
}

std::string conversion_help(const Expr& value, const Type& wanted) {
    if (wanted.kind == Type::Kind::boolean && value.type->is_number()) {
        return fmt::format("compare it, as in `{} != 0`", value.text);
    }
    if (value.type->kind == Type::Kind::mapping || value.type->is_array()) {
        return fmt::format("name one entry, as in `{}[...]`", value.text);
    }
    if (wanted.kind == Type::Kind::enumeration) {
        return fmt::format("name a member, such as `{}.{}`", wanted.label, wanted.enumerators[0]);
    }
    if (value.type->kind == Type::Kind::boolean) return "join comparisons with `&&`";
    if (!value.type->is_scalar() || !wanted.is_scalar()) return "";
    return fmt::format("convert it, as in `{}({})`", wanted.is_number() ? "uint256" : wanted.label,
                       value.text);
}

}  // namespace

void Typer::coerce(Expr& value, const TypeRef& type, const Phrase& at) const {
    const Type& has = *value.type;
    if (has.is_number() && type->is_number()) return;
    const std::string text = value.text;
    if (has.kind == type->kind && is_fixed_bytes(value) && has.bits <= type->bits) {
        value = widened(std::move(value), type);
    } else if (has.kind == type->kind &&
               (has.label == type->label || has.kind == Type::Kind::address ||
                has.kind == Type::Kind::boolean || has.kind == Type::Kind::bytes)) {
        return;
    } else if (auto literal = is_literal(value) ? literal_as(value, type) : std::nullopt) {
        value = std::move(*literal);
    } else {
        const auto describe = [](const Type& some) {
            return some.kind == Type::Kind::integer ? "a number" : "`" + some.label + "`";
        };
        fail(at, fmt::format("expected {}, found {}", describe(*type), describe(has)),
             conversion_help(value, *type));
    }
    value.text = text;
}

void Typer::unify(Expr& left, Expr& right, const Phrase& at) const {
    const bool is_narrower =
        is_fixed_bytes(left) && is_fixed_bytes(right) && left.type->bits < right.type->bits;
    const bool left_yields = is_narrower || (is_literal(left) && !is_literal(right)) ||
                             (!left.type->is_scalar() && right.type->is_scalar());
    if (left_yields) {
        coerce(left, right.type, at.parts[at.parts.size() - 2]);
    } else {
        coerce(right, left.type, at.parts.back());
    }
    if (left.type->is_scalar()) return;
    fail(at, fmt::format("a whole `{}` cannot be compared or chosen", left.type->label),
         left.type->kind == Type::Kind::bytes ? "compare hashes, as in `keccak256(bytes(s))`"
                                              : "name its members or entries");
}

Expr Typer::number(const Phrase& phrase) { return expression(phrase, unbounded_integer()); }

std::optional<mpq_class> Typer::fraction(const Phrase& phrase) const {
    if (phrase.kind == Phrase::Kind::number) return number_value(phrase, tokens_.document());
    const bool is_negation = phrase.kind == Phrase::Kind::unary && phrase.text == "-";
    if (!is_negation && phrase.kind != Phrase::Kind::binary) return std::nullopt;
    const auto a = fraction(phrase.parts[0]);
    if (!a) return std::nullopt;
    if (is_negation) return -*a;
    const auto b = fraction(phrase.parts[1]);
    if (!b) return std::nullopt;
    const Kind kind = kind_of(phrase.text);
    try {
        if (kind == Kind::add) return within_limit(*a + *b);
        if (kind == Kind::subtract) return within_limit(*a - *b);
        if (kind == Kind::multiply) return within_limit(*a * *b);
        if (kind == Kind::divide && *b != 0) return within_limit(*a / *b);
        if (kind < Kind::remainder || kind > Kind::bit_xor || b->get_den() != 1)
            return std::nullopt;
        if (kind == Kind::power && *a != 0) {
            const Integer exponent = abs(b->get_num());
            const mpq_class raised(*apply(kind, a->get_num(), exponent),
                                   *apply(kind, a->get_den(), exponent));
            return *b < 0 ? mpq_class(1 / raised) : raised;
        }
        const auto whole =
            a->get_den() == 1 ? apply(kind, a->get_num(), b->get_num()) : std::nullopt;
        return whole ? std::optional(mpq_class(*whole)) : std::nullopt;
    } catch (const NumberTooLarge& error) {
        fail(phrase, error.what());
    }
}

Expr Typer::unary(const Phrase& phrase) {
    const Phrase& inner = phrase.parts[0];
    const TypeRef any = unbounded_integer();
    if (phrase.text == "!")
        return operation(Kind::logical_not, elementary_type("bool"), condition(inner));
    if (phrase.text == "-") {
        Expr operand = number(inner);
        if (usage_.is_code)
            return as_in_solidity(Kind::subtract, constant(0), std::move(operand), phrase);
        return operation(Kind::negate, any, std::move(operand));
    }
    Expr operand = expression(inner);
    if (!is_fixed_bytes(operand)) coerce(operand, any, inner);
    const TypeRef type = operand.type;
    const Integer ones = is_unbounded(operand) || type->is_signed() ? Integer(-1) : type->max();
    Expr flipped = operation(Kind::subtract, any, constant(ones), std::move(operand));
    return type->kind == Type::Kind::integer ? flipped
                                             : operation(Kind::cast, type, std::move(flipped));
}

Expr Typer::binary(const Phrase& phrase) {
    const Kind kind = kind_of(phrase.text);
    const TypeRef truth = elementary_type("bool");
    if (kind >= Kind::logical_and) {
        Expr left = condition(phrase.parts[0]);
        if (phrase.text == "==>") {
            const std::string text = "!(" + left.text + ")";
            left = operation(Kind::logical_not, truth, std::move(left));
            left.text = text;
        }
        return operation(kind, truth, std::move(left), condition(phrase.parts[1]));
    }
    Expr left = expression(phrase.parts[0]);
    Expr right = expression(phrase.parts[1]);
    if ((kind == Kind::equal || kind == Kind::not_equal) && compares_to_text(left, right)) {
        const TypeRef hash = elementary_type("bytes32");
        return operation(kind, truth, operation(Kind::keccak, hash, std::move(left)),
                         operation(Kind::keccak, hash, std::move(right)));
    }
    if (kind >= Kind::equal) {
        if (kind >= Kind::less && left.type->kind == Type::Kind::boolean) {
            fail(phrase, "a `bool` has no order", "write `a < b && b < c`");
        }
        unify(left, right, phrase);
        return operation(kind, truth, std::move(left), std::move(right));
    }
    try {
        return arithmetic(kind, std::move(left), std::move(right), phrase);
    } catch (const NumberTooLarge& error) {
        fail(phrase, error.what());
    }
}

Expr Typer::arithmetic(Kind kind, Expr left, Expr right, const Phrase& at) const {
    const TypeRef any = unbounded_integer();
    const bool is_logical = kind >= Kind::bit_and;
    const bool is_shift = kind == Kind::shift_left || kind == Kind::shift_right;
    if (is_logical && (is_fixed_bytes(left) || is_fixed_bytes(right))) {
        unify(left, right, at);
        const TypeRef type = left.type;
        return operation(kind, type, std::move(left), std::move(right));
    }
    coerce(right, any, at.parts[1]);
    if (is_shift && is_fixed_bytes(left)) {
        const TypeRef type = left.type;
        return operation(Kind::cast, type, operation(kind, any, std::move(left), std::move(right)));
    }
    coerce(left, any, at.parts[0]);
    if (usage_.is_code) return as_in_solidity(kind, std::move(left), std::move(right), at);
    const TypeRef type = is_logical                  ? common_number(left, right)
                         : kind == Kind::shift_right ? left.type
                                                     : any;
    return operation(kind, type, std::move(left), std::move(right));
}

Expr Typer::as_in_solidity(Kind kind, Expr left, Expr right, const Phrase& at) const {
    const bool follows_left = kind >= Kind::power && kind <= Kind::shift_right;
    TypeRef type = follows_left ? left.type : common_number(left, right);
    if (type->kind == Type::Kind::integer && !(is_unbounded(left) && is_unbounded(right))) {
        if (!is_unbounded(left) && !is_unbounded(right)) {
            fail(at, fmt::format("this mixes `{}` and `{}`", left.type->label, right.type->label),
                 "convert one of them");
        }
        if (!follows_left) {
            // The literal is the wider of the two, and has the narrowest type that holds it.
            const Integer& literal = (is_unbounded(left) ? left : right).value;
            const bool is_signed = (is_unbounded(left) ? right : left).type->is_signed();
            for (unsigned bits = 256; bits > 0; bits -= 8) {
                const TypeRef narrower =
                    elementary_type(fmt::format("{}int{}", is_signed ? "" : "u", bits));
                if (fits(*narrower, literal)) type = narrower;
            }
        } else {
            type = elementary_type(left.value < 0 ? "int256" : "uint256");
        }
    }
    Expr exact = operation(kind, unbounded_integer(), std::move(left), std::move(right));
    if (type->kind == Type::Kind::integer) return exact;
    if (kind != Kind::shift_left && !fits(*type, exact.value)) fail(at, "this overflows");
    return operation(Kind::cast, type, std::move(exact));
}

Expr Typer::conditional(const Phrase& phrase) {
    Expr test = condition(phrase.parts[0]);
    Expr left = expression(phrase.parts[1]);
    Expr right = expression(phrase.parts[2]);
    unify(left, right, phrase);
    const TypeRef type = left.type->is_number() ? common_number(left, right) : left.type;
    return operation(Kind::conditional, type, std::move(test), std::move(left), std::move(right));
}

}  // namespace assay::lang
