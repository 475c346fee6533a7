#include "lang/spec/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "lang/typer.hpp"

namespace assay::lang::spec {
namespace {

/// Solidity's keywords and built-in names, and those of clauses and of this language.
constexpr std::string_view reserved =
    " abi abstract addmod after alias anonymous apply as assembly assert auto block break byte"
    " calldata case catch constant constructor continue contract copyof days default define delete"
    " do else emit enum ether event external fallback false final fixed for forall function gwei"
    " hex hours if immutable implements import in indexed inline interface internal is keccak256"
    " let library macro mapping match memory minutes modifier msg mulmod mutable new nothing null "
    "of"
    " old override partial payable pragma private promise public pure reference relocatable require"
    " result return returns revert sealed seconds send sizeof static storage struct sum super"
    " supports switch this throw true try tx type typedef typeof ufixed unchecked unicode using var"
    " view virtual weeks wei while years _ ";

}  // namespace

std::string solidity_name(const std::string& name) {
    if (name.size() < 2 || std::isdigit(static_cast<unsigned char>(name[1])) == 0) return name;
    if (name[0] != 'u' && name[0] != 'i') return name;
    const std::string longer = (name[0] == 'u' ? "uint" : "int") + name.substr(1);
    return elementary_type(longer) ? longer : name;
}

Names::Names(const Tokens& tokens, Contract& contract) : tokens_(tokens), contract_(contract) {
    claim(contract.name);
    declare_types();
    declare_variables();
    for (const Record& event : contract.events) claim(event.name);
    for (const Record& error : contract.errors) claim(error.name);
    for (const Function& function : contract.functions) {
        if (!function.is_constructor) claim(function.name);
    }
    declare_implied_errors();
}

void Names::declare_types() {
    for (const Enum& declared : contract_.enums) {
        claim(declared.name);
        if (declared.members.empty()) fail(declared.name.span, "an enum needs a member");
        std::vector<std::string> members;
        members.reserve(declared.members.size());
        for (const Name& member : declared.members) members.push_back(member.text);
        types_[declared.name.text] = enum_of(declared.name.text, std::move(members));
    }
    for (const Interface& declared : contract_.interfaces) {
        claim(declared.name);
        Type account = *elementary_type("address");
        account.label = declared.name.text;
        types_[declared.name.text] = std::make_shared<const Type>(std::move(account));
    }
    for (const Binding& declared : contract_.constants) {
        if (!declared.value) fail(declared.name.span, "a constant needs a value");
        const TypeRef type = resolve(declared.type);
        Expr value = Typer(tokens_, *this, {.is_code = true}).expression(*declared.value, type);
        if (value.kind != Expr::Kind::constant && value.kind != Expr::Kind::text) {
            fail(declared.value->span, "this is not a constant");
        }
        value.type = type;
        claim(declared.name);
        values_[declared.name.text] = std::move(value);
    }
    for (const Record& declared : contract_.structs) {
        std::vector<Field> fields;
        fields.reserve(declared.fields.size());
        for (const Binding& field : declared.fields) {
            fields.push_back({.name = field.name.text, .type = resolve(field.type)});
        }
        claim(declared.name);
        types_[declared.name.text] = struct_of(declared.name.text, std::move(fields));
    }
}

void Names::declare_variables() {
    for (const Binding& declared : contract_.immutables) {
        claim(declared.name);
        values_[declared.name.text] =
            variable({.kind = Variable::Kind::immutable, .name = declared.name.text},
                     resolve(declared.type));
    }
    for (const Binding& declared : contract_.storage) {
        claim(declared.name);
        values_[declared.name.text] =
            variable({.kind = Variable::Kind::state, .name = declared.name.text},
                     resolve(declared.type), Location::storage);
    }
}

void Names::declare_implied_errors() {
    for (const Function& function : contract_.functions) {
        for (const TypeName& outcome : function.outcomes) {
            // An unknown name straight after the arrow is more likely a mistyped type.
            const bool follows_bar = function.has_no_value || &outcome != function.outcomes.data();
            if (!follows_bar || outcome.kind != TypeName::Kind::named) continue;
            if (find_named(contract_.errors, outcome.name.text) != nullptr) continue;
            if (find_type(outcome.name.text)) continue;
            claim(outcome.name);
            contract_.errors.push_back({.name = outcome.name});
        }
    }
}

void Names::check_free(const Name& name) const {
    if (reserved.contains(" " + name.text + " ") || elementary_type(solidity_name(name.text))) {
        fail(name.span, fmt::format("`{}` is a reserved word", name.text), "choose another name");
    }
    if (const auto earlier = claimed_.find(name.text); earlier != claimed_.end()) {
        fail(name.span,
             fmt::format("`{}` is already declared, on line {}", name.text,
                         tokens_.document().line_of(earlier->second.begin)),
             "choose another name");
    }
    if (find(name.text)) fail(name.span, fmt::format("`{}` is already declared", name.text));
}

void Names::claim(const Name& name) {
    check_free(name);
    claimed_[name.text] = name.span;
}

std::string Names::fresh(const std::string& stem) const {
    std::string name = stem;
    // A name that the file has nowhere cannot clash with one that is declared later.
    for (int count = 2; tokens_.has_word(name) || find(name); ++count)
        name = stem + std::to_string(count);
    return name;
}

void Names::declare(const Name& name, Variable::Kind kind, const TypeRef& type) {
    if (kind != Variable::Kind::result) check_free(name);
    if (type->key) fail(name.span, "a map can only be in storage", "name one of its entries");
    locals.push_back(variable({.kind = kind, .name = name.text}, type,
                              type->is_scalar() ? Location::none : Location::memory));
}

TypeRef Names::resolve(const TypeName& type) const {
    if (type.kind == TypeName::Kind::named) {
        if (TypeRef found = find_type(type.name.text)) return found;
        const bool is_later = find_named(contract_.structs, type.name.text) != nullptr;
        fail(type.name.span, fmt::format("unknown type `{}`", type.name.text),
             is_later ? "declare a struct before those that hold it"
                      : suggest(type.name.text, type_names()));
    }
    const TypeRef first = resolve(type.parts[0]);
    if (type.kind == TypeName::Kind::map) {
        if (!first->is_scalar() && first->kind != Type::Kind::bytes) {
            fail(type.parts[0].name.span, "this cannot be the key of a map");
        }
        return mapping_of(first, resolve(type.parts[1]));
    }
    if (!type.length) return array_of(first);
    const Expr length = Typer(tokens_, *this).expression(*type.length, unbounded_integer());
    if (length.kind != Expr::Kind::constant || length.value < 1 || length.value > UINT32_MAX) {
        fail(type.length->span, "a length is a constant from 1 to 2^32 - 1");
    }
    return array_of(first, wrap_to_word(length.value));
}

Outcomes Names::outcomes_of(const Function& function) const {
    Outcomes outcomes;
    for (const TypeName& outcome : function.outcomes) {
        if (find_named(contract_.errors, outcome.name.text) != nullptr) {
            outcomes.errors.push_back(outcome.name.text);
        } else if (outcomes.value) {
            fail(outcome.name.span, "a function returns one type",
                 "to return several values, make a struct");
        } else {
            outcomes.value = resolve(outcome);
        }
    }
    return outcomes;
}

std::optional<Expr> Names::find(const std::string& name) const {
    for (const Expr& local : locals) {
        if (local.variable.name == name) return local;
    }
    if (const auto found = values_.find(name); found != values_.end()) return found->second;
    if (name.ends_with(".max") || name.ends_with(".min")) {
        const TypeRef type = find_type(name.substr(0, name.size() - 4));
        if (type && type->is_number())
            return constant(name.ends_with('x') ? type->max() : type->min(), type);
    }
    return std::nullopt;
}

TypeRef Names::find_type(const std::string& name) const {
    const auto found = types_.find(name);
    return found == types_.end() ? elementary_type(solidity_name(name)) : found->second;
}

std::vector<std::string> Names::names() const {
    std::vector<std::string> all;
    all.reserve(locals.size() + claimed_.size());
    for (const Expr& local : locals) all.push_back(local.variable.name);
    for (const auto& [name, span] : claimed_) all.push_back(name);
    return all;
}

std::vector<std::string> Names::type_names() const {
    std::vector<std::string> all = {"u256", "i256", "address", "bool", "bytes32", "string"};
    for (const auto& [name, type] : types_) all.push_back(name);
    return all;
}

}  // namespace assay::lang::spec
