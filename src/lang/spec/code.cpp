#include "lang/spec/code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "lang/arithmetic.hpp"

namespace assay::lang::spec {
namespace {

using Kind = Expr::Kind;

/// Some value of the type, or what a call that returns nothing gives.
Expr unknown_value(const TypeRef& type) {
    return variable({}, type ? type : struct_of("nothing", {}));
}

bool can_panic(const Expr& node) {
    if (node.kind == Kind::index) return node.operands[0].type->kind != Type::Kind::mapping;
    if (node.kind == Kind::divide || node.kind == Kind::remainder) {
        return node.operands[1].kind != Kind::constant || node.operands[1].value <= 0;
    }
    return node.kind >= Kind::negate && node.kind <= Kind::power;
}

bool reads_state(const Expr& node) {
    return node.kind == Kind::context || node.kind == Kind::balance ||
           node.kind == Kind::code_size || node.variable.kind == Variable::Kind::state ||
           node.variable.kind == Variable::Kind::immutable;
}

}  // namespace

Code::Code(Names& names, Functions& functions)
    : names_(names),
      functions_(functions),
      typer_(names.tokens(), names, {.is_code = true, .special = [this](const Phrase& phrase) {
                                         return special(phrase);
                                     }}) {}

Expr Code::check(const Phrase& phrase, const TypeRef& type) {
    Expr value = type ? typer_.expression(phrase, type) : typer_.expression(phrase);
    for (const Expr* part : parts_of(value)) {
        may_panic |= can_panic(*part);
        effects.reads |= reads_state(*part);
    }
    if (!type || !type->is_number()) return value;
    const bool is_literal = value.type->kind == Type::Kind::integer;
    if (is_literal ? !fits(*type, value.value) : !holds(*type, *value.type)) {
        names_.fail(
            phrase.span, fmt::format("this may not fit in a `{}`", type->label),
            is_literal
                ? ""
                : fmt::format("convert it with `{}(...)`, which must be proved to lose nothing",
                              type->label));
    }
    return value;
}

Expr Code::check_whole(const Phrase& phrase, const TypeRef& type) {
    whole_ =
        phrase.kind == Phrase::Kind::unary && phrase.text == "!" ? phrase.parts.data() : &phrase;
    return check(phrase, type);
}

void Code::check_call(const Phrase& call) {
    const Expr value = check_whole(call);
    if (value.type->label == "nothing") return;
    names_.fail(call.span, "the value of this call is not used",
                "test it, as in `guard token.transfer(to, amount)`, or name it with `let`");
}

void Code::check_arguments(const Phrase& call, const std::vector<Binding>& parameters) {
    const size_t count = call.kind == Phrase::Kind::call ? call.parts.size() - 1 : 0;
    if (count != parameters.size()) {
        names_.fail(call.span, fmt::format("this takes {}, not {}",
                                           counted(parameters.size(), "argument"), count));
    }
    for (size_t i = 0; i < count; ++i) check(call.parts[i + 1], names_.resolve(parameters[i].type));
}

void Code::check_clause(const Phrase& clause) {
    is_clause_ = true;
    check(clause, elementary_type("bool"));
    is_clause_ = false;
}

std::optional<Expr> Code::special(const Phrase& phrase) {
    if (phrase.kind == Phrase::Kind::record) return record(phrase);
    if (phrase.kind == Phrase::Kind::forall || phrase.is_call_of("sum") ||
        (phrase.is_call_of("old") && !is_clause_)) {
        names_.fail(phrase.span, "the contract cannot compute this when it runs",
                    "`old`, `sum` and `forall` belong in `ensures` and invariants");
    }
    if (phrase.kind != Phrase::Kind::call) return std::nullopt;
    const Phrase& callee = phrase.parts[0];
    if (callee.kind == Phrase::Kind::member) return method(phrase);
    const Function* function = find_named(names_.contract().functions, callee.dotted());
    if (function != nullptr && !function->is_constructor) {
        errors.append_range(names_.outcomes_of(*function).errors);
        return call(phrase, *function, functions_.call(*function, phrase.span));
    }
    const TypeRef type = names_.find_type(callee.dotted());
    if (type && (type->is_number() || !type->enumerators.empty()) && phrase.parts.size() == 2)
        return conversion(phrase, type);
    if (callee.is_name("require") || callee.is_name("revert")) {
        names_.fail(callee.span, "this is Solidity's word",
                    "write `guard CONDITION`, or `return ERROR`");
    }
    return std::nullopt;
}

void Code::note_change(const Phrase& call) {
    if (&call != whole_) {
        names_.fail(call.span, "a call that changes state cannot be part of a larger expression",
                    "name its value first, with `let`");
    }
    effects.changes = true;
}

Expr Code::call(const Phrase& phrase, const Function& function, Effects of_call) {
    check_arguments(phrase, function.parameters);
    if (of_call.changes) note_change(phrase);
    effects.reads |= of_call.reads;
    effects.may_fail |= of_call.may_fail;
    return unknown_value(names_.outcomes_of(function).value);
}

std::optional<Expr> Code::method(const Phrase& phrase) {
    const Phrase& callee = phrase.parts[0];
    if (callee.parts[0].is_name("abi")) return std::nullopt;
    const Expr object = check(callee.parts[0]);
    const Type& type = *object.type;
    if (type.kind == Type::Kind::dynamic_array && object.is_stored()) {
        const bool pushes = callee.text == "push" && phrase.parts.size() == 2;
        if (!pushes && (callee.text != "pop" || phrase.parts.size() != 1)) {
            names_.fail(callee.span, "an array has `push(item)` and `pop()`");
        }
        if (pushes) check(phrase.parts[1], type.item);
        may_panic |= !pushes;
        note_change(phrase);
        return unknown_value(nullptr);
    }
    const Interface* interface = find_named(names_.contract().interfaces, type.label);
    if (interface == nullptr) {
        names_.fail(callee.span, fmt::format("a `{}` has no functions", type.label),
                    type.kind == Type::Kind::address
                        ? "to pay, write `send(to, amount)`; to call, `Interface(account).f()`"
                        : "");
    }
    const Function* function = find_named(interface->functions, callee.text);
    if (function == nullptr) {
        std::vector<std::string> known;
        known.reserve(interface->functions.size());
        for (const Function& other : interface->functions) known.push_back(other.name.text);
        names_.fail(callee.span, fmt::format("`{}` has no function `{}`", type.label, callee.text),
                    suggest(callee.text, known));
    }
    return call(phrase, *function,
                {.reads = true, .changes = !function->is_view, .may_fail = true});
}

Expr Code::conversion(const Phrase& phrase, const TypeRef& type) {
    const Phrase& argument = phrase.parts[1];
    Expr value = check(argument);
    const Type& from = *value.type;
    if (!from.is_scalar() || from.kind == Type::Kind::boolean) {
        names_.fail(argument.span, fmt::format("a `{}` is not a number", from.label));
    }
    const bool is_known = value.kind == Kind::constant;
    if (is_known && !fits(*type, value.value)) {
        names_.fail(argument.span, fmt::format("this does not fit in a `{}`", type->label));
    }
    if (!is_known && from.is_number() && !holds(*type, from)) {
        if (effects.may_fail)
            names_.fail(phrase.span, "this conversion follows a call",
                        "name its value first, with `let`");
        const std::string text = print(argument, Dialect::code, precedence_of("+"));
        const auto bound = [&](const Integer& value_of_end, const char* end) {
            if (value_of_end == 0) return std::string("0");
            const std::string named = fmt::format("type({}).{}", type->label, end);
            return from.kind == type->kind ? named : value_of_end.get_str();
        };
        if (from.min() < type->min())
            conversions.push_back(text + " >= " + bound(type->min(), "min"));
        if (from.max() > type->max())
            conversions.push_back(text + " <= " + bound(type->max(), "max"));
    }
    return operation(Kind::cast, type, std::move(value));
}

Expr Code::record(const Phrase& phrase) {
    const Record* declared = find_named(names_.contract().structs, phrase.text);
    if (declared == nullptr) {
        names_.fail(phrase.span, fmt::format("`{}` is not a struct", phrase.text),
                    suggest(phrase.text, names_.names()));
    }
    for (size_t i = 0; i < phrase.parts.size(); i += 2) {
        const Binding* field = find_named(declared->fields, phrase.parts[i].text);
        if (field == nullptr) {
            names_.fail(phrase.parts[i].span,
                        fmt::format("`{}` has no member `{}`", phrase.text, phrase.parts[i].text));
        }
        check(phrase.parts[i + 1], names_.resolve(field->type));
    }
    if (phrase.parts.size() != 2 * declared->fields.size()) {
        names_.fail(phrase.span, fmt::format("give each member of `{}` one value", phrase.text));
    }
    return unknown_value(names_.find_type(phrase.text));
}

}  // namespace assay::lang::spec
