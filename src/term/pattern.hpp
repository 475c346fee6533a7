// How rewrite rules are held: a pattern, a replacement and a condition, each a tree of tokens in
// prefix order. The rules are written in spec/Term/Rules, and printed as generated/rewrites.hpp.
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

constexpr Pattern hole(uint16_t index, Sort sort) {
    return Pattern(Token{Token::Kind::Hole, sort, index});
}

template <typename... Operands>
constexpr Pattern node(Op op, const Operands&... operands) {
    return Pattern(Token{.kind = Token::Kind::Operation, .value = static_cast<uint16_t>(op)},
                   Pattern(operands)...);
}

constexpr Pattern ask(Query query, const Pattern& operand) {
    return Pattern(Token{.kind = Token::Kind::Query, .value = static_cast<uint16_t>(query)},
                   operand);
}

}  // namespace assay::term
