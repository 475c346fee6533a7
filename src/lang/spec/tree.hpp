// A `.spec` file as it is written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/phrase.hpp"

namespace assay::lang::spec {

struct Name {
    std::string text;
    Span span;
    /// The `///` lines above what it names.
    std::vector<std::string> comments{};
};

struct TypeName {
    enum class Kind : uint8_t { named, map, array };

    Kind kind = Kind::named;
    Name name;
    /// A map's key and value, or an array's item.
    std::vector<TypeName> parts;
    std::optional<Phrase> length;
};

/// A parameter, a field, a storage variable or a constant.
struct Binding {
    Name name;
    TypeName type;
    std::optional<Phrase> value;
    bool is_indexed = false;
};

/// A struct, an event or an error.
struct Record {
    Name name;
    std::vector<Binding> fields;
    /// Whether it stands outside the contract.
    bool is_global = false;
};

struct Enum {
    Name name;
    std::vector<Name> members;
    bool is_global = false;
};

struct Statement {
    enum class Kind : uint8_t {
        /// let name: type = values[0]
        let,
        /// values[0] symbol values[1]
        assignment,
        call,
        /// if values[0] body else otherwise
        branch,
        while_loop,
        /// for name in values[0]..values[1]
        for_loop,
        assertion,
        /// guard values[0] else values[1]
        guard,
        emit,
        /// `return`, with a value, an error or neither.
        exit,
        /// `break` or `continue`, in `symbol`.
        jump,
    };

    Kind kind = Kind::call;
    Span span;
    Name name;
    std::optional<TypeName> type;
    std::string symbol;
    std::vector<Phrase> values;
    std::vector<Phrase> invariants;
    std::vector<Statement> body;
    std::vector<Statement> otherwise;
};

/// A `requires` or a `guard`.
struct Check {
    bool is_guard = false;
    Phrase condition;
    /// What follows `else`.
    std::optional<Phrase> error;
};

struct Function {
    Name name;
    bool is_public = false;
    bool is_constructor = false;
    bool is_payable = false;
    bool is_view = false;
    std::vector<Binding> parameters;
    /// What follows `->`: a type, errors, or both.
    std::vector<TypeName> outcomes;
    /// Whether they follow `() |`, which says that there is no type.
    bool has_no_value = false;

    std::vector<Check> checks;
    std::vector<Phrase> ensures;
    std::vector<Phrase> ensures_err;
    /// Where there is a `modifies`, and what it lists.
    std::optional<Span> frame;
    std::vector<Phrase> modifies;
    std::vector<Phrase> emits;
    std::optional<std::vector<Statement>> body;
};

struct Interface {
    Name name;
    std::vector<Function> functions;
};

struct Contract {
    Name name;
    std::vector<Enum> enums;
    std::vector<Record> structs;
    std::vector<Record> events;
    std::vector<Record> errors;
    std::vector<Interface> interfaces;
    std::vector<Binding> constants;
    std::vector<Binding> immutables;
    std::vector<Binding> storage;
    std::vector<Phrase> invariants;
    std::vector<Function> functions;
};

/// A file has one contract, which takes in the declarations around it. Throws InputError.
Contract parse_contract(Tokens& tokens);

}  // namespace assay::lang::spec
