// From a phrase to a typed expression.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lang/phrase.hpp"
#include "lang/scope.hpp"

namespace assay::lang {

/// What the place of an expression allows.
struct Usage {
    enum class Old : uint8_t { allowed, refused, redundant };

    Old old = Old::allowed;
    bool allows_result = true;
    /// `msg.*` and `tx.*`
    bool allows_transaction = true;
    /// Solidity's own rules: literals are fractions, results have widths, and shifts drop bits.
    bool is_code = false;
    /// If there is one, it is asked about each phrase first.
    std::function<std::optional<Expr>(const Phrase&)> special{};
};

/// Its errors are InputErrors that point into the tokens' document.
class Typer {
public:
    Typer(const Tokens& tokens, const Scope& scope, Usage usage = {})
        : tokens_(tokens), scope_(scope), usage_(std::move(usage)) {}

    Expr expression(const Phrase& phrase);
    /// With the conversions that Solidity makes unasked.
    Expr expression(const Phrase& phrase, const TypeRef& type);
    Expr condition(const Phrase& phrase) { return expression(phrase, elementary_type("bool")); }
    /// A place in storage.
    Expr location(const Phrase& phrase);

private:
    // typer.cpp: names and places.
    Expr build(const Phrase& phrase);
    Expr literal(const Phrase& phrase);
    std::optional<Expr> named(const Phrase& phrase);
    std::optional<Expr> from_context(const Phrase& phrase);
    Expr member(const Phrase& phrase);
    Expr indexed(Expr whole, const Phrase& key);
    Expr quantified(const Phrase& phrase);
    [[nodiscard]] TypeRef type_named(const Phrase& phrase) const;
    [[nodiscard]] const Field& field_of(const Type& type, const Phrase& phrase) const;
    [[noreturn]] void fail_unknown(const Phrase& phrase) const;

    // typer_operators.cpp
    Expr unary(const Phrase& phrase);
    Expr binary(const Phrase& phrase);
    [[nodiscard]] Expr arithmetic(Expr::Kind kind, Expr left, Expr right, const Phrase& at) const;
    Expr conditional(const Phrase& phrase);
    Expr number(const Phrase& phrase);
    [[nodiscard]] Expr as_in_solidity(Expr::Kind kind, Expr left, Expr right,
                                      const Phrase& at) const;
    [[nodiscard]] std::optional<mpq_class> fraction(const Phrase& phrase) const;
    void unify(Expr& left, Expr& right, const Phrase& at) const;
    void coerce(Expr& value, const TypeRef& type, const Phrase& at) const;

    // typer_calls.cpp
    Expr call(const Phrase& phrase);
    Expr old(const Phrase& argument);
    Expr sum(const Phrase& argument);
    Expr keccak(const Phrase& argument);
    Expr converted(const TypeRef& type, const Phrase& argument);
    Expr getter(const Phrase& phrase);

    [[noreturn]] void fail(const Phrase& at, std::string_view message,
                           std::string_view help = {}) const {
        tokens_.document().fail(at.span, message, help);
    }

    const Tokens& tokens_;
    const Scope& scope_;
    Usage usage_;
    std::vector<Expr> bound_;
    /// The whole expression that is being typed, and what it has cost.
    Span outermost_;
    size_t work_ = 0;
};

/// An operation, or its value if its operands are constants.
Expr operation(Expr::Kind kind, TypeRef type, std::vector<Expr> operands);

template <class... Operands>
Expr operation(Expr::Kind kind, TypeRef type, Expr first, Operands... rest) {
    std::vector<Expr> operands;
    operands.push_back(std::move(first));
    (operands.push_back(std::move(rest)), ...);
    return operation(kind, std::move(type), std::move(operands));
}

/// Makes all of it read the state on entry.
void move_to_entry(Expr& expression);

/// What follows `modifies`.
std::vector<Phrase> parse_phrase_list(Tokens& tokens);

/// Each reads all of its tokens.
Phrase parse_whole_phrase(Tokens& tokens);
std::vector<Phrase> parse_whole_list(Tokens& tokens);

/// Tokens of an expression, which must be of no more than `most_expression_bytes`.
Tokens expression_tokens(const Document& document, std::string_view code, size_t offset = 0);

}  // namespace assay::lang
