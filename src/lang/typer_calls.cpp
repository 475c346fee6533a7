#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/strings.hpp"
#include "lang/typer.hpp"

namespace assay::lang {
namespace {

using Kind = Expr::Kind;

Expr cast(const TypeRef& type, Expr value) { return operation(Kind::cast, type, std::move(value)); }

/// As `abi.encode` has it.
Expr as_word(Expr value) {
    if (value.type->kind == Type::Kind::fixed_bytes) {
        const unsigned padding = 256 - value.type->bits;
        value =
            operation(Kind::shift_left, unbounded_integer(), std::move(value), constant(padding));
    }
    return cast(elementary_type("uint256"), std::move(value));
}

}  // namespace

Expr Typer::call(const Phrase& phrase) {
    const Phrase& callee = phrase.parts[0];
    const std::string name = callee.dotted();
    const auto argument = [&](size_t index, size_t count = 1) -> const Phrase& {
        if (phrase.parts.size() == count + 1) return phrase.parts[index + 1];
        fail(phrase, fmt::format("`{}` takes {}", name, counted(count, "argument")));
    };
    if (name == "old") {
        if (usage_.old == Usage::Old::refused) {
            fail(callee, "there is no earlier state here for `old` to read",
                 "`old` belongs in `ensures`, or in a loop's invariant");
        }
        return old(argument(0));
    }
    if (name == "sum") return sum(argument(0));
    if (name == "keccak256") return keccak(argument(0));
    if (name == "addmod" || name == "mulmod") {
        const TypeRef any = unbounded_integer();
        Expr left = number(argument(0, 3));
        Expr whole = operation(name == "addmod" ? Kind::add : Kind::multiply, any, std::move(left),
                               number(argument(1, 3)));
        return operation(Kind::remainder, any, std::move(whole), number(argument(2, 3)));
    }
    if (const TypeRef type = type_named(callee)) return converted(type, argument(0));
    if (callee.kind == Phrase::Kind::member && (callee.text == "wrap" || callee.text == "unwrap")) {
        if (const TypeRef type = type_named(callee.parts[0]); type && type->underlying) {
            return cast(callee.text == "wrap" ? type : type->underlying,
                        expression(argument(0), type->underlying));
        }
    }
    return getter(phrase);
}

Expr Typer::getter(const Phrase& phrase) {
    const Phrase& callee = phrase.parts[0];
    std::optional<Expr> found = named(callee);
    if (!found && callee.kind == Phrase::Kind::name) fail_unknown(callee);
    if (!found)
        fail(phrase, "an expression cannot call a function",
             "name the state variables that it reads");
    found->text = callee.dotted();
    for (const Phrase& key : phrase.parts | std::views::drop(1))
        found = indexed(std::move(*found), key);
    return std::move(*found);
}

Expr Typer::old(const Phrase& argument) {
    const bool allowed_result = std::exchange(usage_.allows_result, false);
    Expr value = expression(argument);
    usage_.allows_result = allowed_result;
    const Expr* root = &value;
    while (root->kind >= Kind::index && root->kind <= Kind::sum) root = root->operands.data();
    if (root->variable.kind == Variable::Kind::local && !root->is_stored()) {
        fail(argument, "a local variable has no value on entry");
    }
    if (usage_.old == Usage::Old::allowed) move_to_entry(value);
    return value;
}

Expr Typer::sum(const Phrase& argument) {
    // In `sum(deals.amount)` the last name is a member of each value.
    std::optional<Expr> whole;
    if (argument.kind == Phrase::Kind::member && !named(argument)) {
        whole = expression(argument.parts[0]);
        if (!whole->type->item) whole.reset();
    }
    const bool names_member = whole.has_value();
    if (!whole) whole = expression(argument);
    const Type& type = *whole->type;
    if (type.kind != Type::Kind::mapping && !type.is_array()) {
        fail(argument, fmt::format("`sum` needs a mapping or an array, not a `{}`", type.label));
    }
    const Field field = names_member ? field_of(*type.item, argument) : Field{.type = type.item};
    if (!field.type->is_number()) {
        const bool is_struct = !names_member && !field.type->fields.empty();
        fail(argument, fmt::format("`sum` adds integers, not `{}`", field.type->label),
             is_struct ? fmt::format("name a member, as in `sum({}.{})`", whole->text,
                                     field.type->fields[0].name)
             : field.type->item
                 ? fmt::format("fix the first key, as in `sum({}[...])`", whole->text)
                 : "");
    }
    if (type.key && !type.key->is_scalar())
        fail(argument, "`sum` cannot range over keys that are text");
    Expr node = operation(Kind::sum, unbounded_integer(), std::move(*whole));
    node.is_old = node.operands[0].is_old;
    node.field = field;
    return node;
}

Expr Typer::keccak(const Phrase& argument) {
    std::vector<Expr> pieces;
    const bool is_padded = argument.is_call_of("abi.encode");
    if (!is_padded && !argument.is_call_of("abi.encodePacked")) {
        pieces.push_back(expression(argument, elementary_type("bytes")));
        return operation(Kind::keccak, elementary_type("bytes32"), std::move(pieces));
    }
    for (const Phrase& item : argument.parts | std::views::drop(1)) {
        Expr piece = expression(item);
        const Type& type = *piece.type;
        if (!type.is_scalar() && (is_padded || type.kind != Type::Kind::bytes)) {
            fail(item, fmt::format("an expression cannot encode a `{}`", type.label));
        }
        if (!is_padded && type.kind == Type::Kind::integer) {
            fail(item, "this number has no width", "convert it, as in `uint256(...)`");
        }
        pieces.push_back(is_padded ? as_word(std::move(piece)) : std::move(piece));
    }
    return operation(Kind::keccak, elementary_type("bytes32"), std::move(pieces));
}

Expr Typer::converted(const TypeRef& type, const Phrase& argument) {
    Expr value = expression(argument);
    const TypeRef from = value.type;
    if (!type->is_scalar() || !from->is_scalar() || type->kind == Type::Kind::boolean) {
        coerce(value, type, argument);
        return value;
    }
    if (from->kind == Type::Kind::boolean) {
        fail(argument, "a `bool` is not a number", fmt::format("write `{} ? 1 : 0`", value.text));
    }
    if (type->kind == Type::Kind::address && from->kind == type->kind) return value;
    if (type->kind == Type::Kind::fixed_bytes && from->kind == type->kind &&
        type->bits != from->bits) {
        const bool grows = type->bits > from->bits;
        const unsigned distance = grows ? type->bits - from->bits : from->bits - type->bits;
        value = operation(grows ? Kind::shift_left : Kind::shift_right, unbounded_integer(),
                          std::move(value), constant(distance));
    }
    return cast(type, std::move(value));
}

}  // namespace assay::lang
