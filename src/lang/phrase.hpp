// An expression as it is written, before its names and types are known.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "lang/integer.hpp"
#include "lang/tokens.hpp"

namespace assay::lang {

struct Phrase {
    enum class Kind : uint8_t {
        name,
        /// Its unit, if it has one, is a `name` in parts[0].
        number,
        /// `text` has its quotes.
        string,
        /// `text` is the operator.
        unary,
        binary,
        conditional,
        /// parts[0](parts[1], ...)
        call,
        index,
        /// parts[0].text
        member,
        /// forall (parts[0] text) parts[1]
        forall,
        /// text { field: value, ... }, with a name and a value in `parts` for each field.
        record,
    };

    Kind kind = Kind::name;
    std::string text;
    std::vector<Phrase> parts;
    Span span;
    unsigned depth = 1;

    [[nodiscard]] bool is_name(std::string_view name) const {
        return kind == Kind::name && text == name;
    }
    [[nodiscard]] bool is_call_of(std::string_view name) const {
        return kind == Kind::call && parts[0].dotted() == name;
    }
    [[nodiscard]] bool is_binary(std::string_view symbol) const {
        return kind == Kind::binary && text == symbol;
    }
    /// "a.b.c", or nothing if it is not made of names alone.
    [[nodiscard]] std::string dotted() const;
};

/// Takes as many tokens as can belong to one expression.
Phrase parse_phrase(Tokens& tokens);

/// How tightly a binary operator binds, as in Solidity; 0 for any other text.
int precedence_of(std::string_view symbol);

/// Of a `number`, with its unit.
mpq_class number_value(const Phrase& number, const Document& document);
/// Of a `string`.
Bytes string_value(const Phrase& string, const Document& document);

}  // namespace assay::lang
