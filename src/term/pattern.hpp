// The language of rewrite rules. A rule is plain data: a pattern, a replacement and a condition,
// each a tree of tokens in prefix order, built at compile time by the operators below.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "term/term.hpp"

namespace assay::term {

/// What a hole of a pattern accepts.
enum class Sort : uint8_t {
    Any,
    Boolean,  ///< A term known to be 0 or 1.
    Constant,
    Position,  ///< A constant of at most 256.
};

/// Functions of one operand that are not operations of terms.
enum class Query : uint8_t {
    Min,  ///< This and the next three are the facts of a hole.
    Max,
    Must,
    May,
    BitLength,
    TrailingZeros,
    Runs,     ///< The number of unbroken runs of set bits.
    Same,     ///< In a pattern, matches the term that building its operand gives.
    Inverse,  ///< Six Newton steps from (3x) ^ 2: the inverse of an odd x, modulo 2^256.
};

struct Token {
    enum class Kind : uint8_t { Operation, Query, Hole, Literal };

    Kind kind = Kind::Literal;
    Sort sort = Sort::Any;
    uint16_t value = 0;  ///< An Op, a Query, the index of a hole, or a number up to 256.

    [[nodiscard]] constexpr Op op() const { return static_cast<Op>(value); }
    [[nodiscard]] constexpr Query query() const { return static_cast<Query>(value); }
    [[nodiscard]] constexpr unsigned operand_count() const {
        if (kind == Kind::Operation) return arity(op());
        return kind == Kind::Query ? 1 : 0;
    }
};

class Pattern {
public:
    constexpr Pattern(uint16_t literal)  // NOLINT(*-explicit-*): rules write plain numbers
        : Pattern(Token{.value = literal}) {}

    template <typename... Operands>
    constexpr explicit Pattern(Token head, const Operands&... operands) {
        tokens_.at(size_++) = head;
        (append(operands), ...);
    }

    [[nodiscard]] constexpr std::span<const Token> tokens() const {
        return {tokens_.data(), size_};
    }

private:
    constexpr void append(const Pattern& operand) {
        for (size_t i = 0; i < operand.size_; ++i) tokens_.at(size_++) = operand.tokens_[i];
    }

    std::array<Token, 63> tokens_{};
    uint32_t size_ = 0;
};

/// Wherever `condition` is not zero, `from` and `to` have the same value.
struct Rule {
    std::string_view name;
    Pattern from;
    Pattern to;
    Pattern condition = 1;
};

inline constexpr size_t hole_count = 16;

namespace notation {

using P = const Pattern&;

constexpr Pattern hole(uint16_t index, Sort sort) {
    return Pattern(Token{Token::Kind::Hole, sort, index});
}

template <typename... Operands>
constexpr Pattern node(Op op, const Operands&... operands) {
    return Pattern(Token{.kind = Token::Kind::Operation, .value = static_cast<uint16_t>(op)},
                   operands...);
}

constexpr Pattern ask(Query query, P operand) {
    return Pattern(Token{.kind = Token::Kind::Query, .value = static_cast<uint16_t>(query)},
                   operand);
}

inline constexpr Pattern x = hole(0, Sort::Any);
inline constexpr Pattern y = hole(1, Sort::Any);
inline constexpr Pattern z = hole(2, Sort::Any);
inline constexpr Pattern u = hole(3, Sort::Any);
inline constexpr Pattern p = hole(4, Sort::Boolean);
inline constexpr Pattern q = hole(5, Sort::Boolean);
inline constexpr Pattern r = hole(6, Sort::Boolean);
inline constexpr Pattern c = hole(7, Sort::Constant);
inline constexpr Pattern d = hole(8, Sort::Constant);
inline constexpr Pattern e = hole(9, Sort::Constant);
inline constexpr Pattern f = hole(10, Sort::Position);
inline constexpr Pattern g = hole(11, Sort::Position);
inline constexpr Pattern j = hole(12, Sort::Position);
inline constexpr Pattern k = hole(13, Sort::Position);
inline constexpr Pattern m = hole(14, Sort::Position);
inline constexpr Pattern n = hole(15, Sort::Position);

constexpr Pattern operator+(P a, P b) { return node(Op::Add, a, b); }
constexpr Pattern operator-(P a, P b) { return node(Op::Sub, a, b); }
constexpr Pattern operator*(P a, P b) { return node(Op::Mul, a, b); }
constexpr Pattern operator/(P a, P b) { return node(Op::Div, a, b); }
constexpr Pattern operator%(P a, P b) { return node(Op::Mod, a, b); }
constexpr Pattern operator&(P a, P b) { return node(Op::And, a, b); }
constexpr Pattern operator|(P a, P b) { return node(Op::Or, a, b); }
constexpr Pattern operator^(P a, P b) { return node(Op::Xor, a, b); }
constexpr Pattern operator<<(P a, P b) { return node(Op::Shl, a, b); }
constexpr Pattern operator>>(P a, P b) { return node(Op::Shr, a, b); }
constexpr Pattern operator==(P a, P b) { return node(Op::Eq, a, b); }
constexpr Pattern operator<(P a, P b) { return node(Op::Lt, a, b); }
constexpr Pattern operator~(P a) { return node(Op::Not, a); }
constexpr Pattern operator-(P a) { return 0 - a; }
constexpr Pattern operator!(P a) { return a == 0; }
constexpr Pattern operator!=(P a, P b) { return !(a == b); }
constexpr Pattern operator>(P a, P b) { return b < a; }
constexpr Pattern operator<=(P a, P b) { return !(b < a); }
constexpr Pattern operator>=(P a, P b) { return !(a < b); }
/// These two are for Booleans.
constexpr Pattern operator&&(P a, P b) { return a & b; }
constexpr Pattern operator||(P a, P b) { return a | b; }

constexpr Pattern ite(P condition, P a, P b) { return node(Op::Ite, condition, a, b); }
constexpr Pattern slice(P a, P from, P width) { return node(Op::Slice, a, from, width); }
constexpr Pattern concat(P high, P low, P width) { return node(Op::Concat, high, low, width); }
constexpr Pattern signed_less(P a, P b) { return node(Op::Slt, a, b); }
constexpr Pattern mul_mod(P a, P b, P modulus) { return node(Op::MulMod, a, b, modulus); }
constexpr Pattern mul_high(P a, P b) { return node(Op::MulHigh, a, b); }
constexpr Pattern sum_wraps(P a, P b) { return node(Op::AddOverflows, a, b); }
constexpr Pattern product_wraps(P a, P b) { return node(Op::MulOverflows, a, b); }

constexpr Pattern min(P a) { return ask(Query::Min, a); }
constexpr Pattern max(P a) { return ask(Query::Max, a); }
constexpr Pattern must(P a) { return ask(Query::Must, a); }
constexpr Pattern may(P a) { return ask(Query::May, a); }
constexpr Pattern bits(P a) { return ask(Query::BitLength, a); }
constexpr Pattern zeros(P a) { return ask(Query::TrailingZeros, a); }
constexpr Pattern runs(P a) { return ask(Query::Runs, a); }
constexpr Pattern same(P a) { return ask(Query::Same, a); }
constexpr Pattern inverse(P a) { return ask(Query::Inverse, a); }

inline constexpr Pattern ones = ~Pattern(0);
constexpr Pattern width(P a) { return bits(max(a)); }
constexpr Pattern mask(P count) { return (1 << count) - 1; }
constexpr Pattern is_power_of_two(P a) { return bits(a) == zeros(a) + 1; }
constexpr Pattern non_negative(P a) { return width(a) < 256; }
constexpr Pattern sum_fits(P a, P b) { return !sum_wraps(max(a), max(b)); }
constexpr Pattern product_fits(P a, P b) { return !product_wraps(max(a), max(b)); }

}  // namespace notation

}  // namespace assay::term
