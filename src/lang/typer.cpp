#include "lang/typer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.hpp"
#include "lang/evaluate.hpp"
#include "lang/parse.hpp"

namespace assay::lang {
namespace {

using Kind = Expr::Kind;

struct ContextName {
    std::string_view name;
    Context context;
    std::string_view type = "uint256";
};

constexpr auto context_names = std::to_array<ContextName>({
    {"this", Context::self, "address"},
    {"msg.sender", Context::sender, "address"},
    {"msg.value", Context::value},
    {"msg.sig", Context::selector, "bytes4"},
    {"msg.data.length", Context::calldata_size},
    {"tx.origin", Context::origin, "address"},
    {"tx.gasprice", Context::gas_price},
    {"block.timestamp", Context::timestamp},
    {"block.number", Context::number},
    {"block.chainid", Context::chain_id},
    {"block.coinbase", Context::coinbase, "address"},
    {"block.basefee", Context::base_fee},
    {"block.blobbasefee", Context::blob_base_fee},
    {"block.gaslimit", Context::gas_limit},
    {"block.prevrandao", Context::prevrandao},
    {"block.difficulty", Context::prevrandao},
});

/// An index into a `bytesN` is used twice, so a short text could make a vast tree.
constexpr size_t most_parts = 4096;
/// Some phrases are tried in two ways, which nesting would make exponential. In bytes of text.
constexpr size_t most_work = 2 * most_expression_bytes * most_expression_depth;
constexpr size_t least_work = 64;

size_t depth_of(const Expr& expression) {
    size_t deepest = 0;
    for (const Expr& operand : expression.operands) deepest = std::max(deepest, depth_of(operand));
    return deepest + 1;
}

/// A part of `operands[0]`, which lies where that does.
Expr part(Expr node) {
    node.location = node.operands[0].location;
    node.is_old = node.operands[0].is_old;
    return node;
}

}  // namespace

Expr operation(Kind kind, TypeRef type, std::vector<Expr> operands) {
    const bool is_known = kind >= Kind::keccak && std::ranges::all_of(operands, [](const Expr& e) {
                              return e.kind == Kind::constant || e.kind == Kind::text;
                          });
    Expr node{.kind = kind, .type = std::move(type), .operands = std::move(operands)};
    if (!is_known) return node;
    Environment nothing;
    std::optional<Integer> value = evaluate(node, nothing).value;
    return value ? constant(std::move(*value), node.type) : node;
}

void move_to_entry(Expr& expression) {
    // A local may pick the entry, as in `old(balances[who])`, and then has its present value.
    const bool is_local = expression.variable.kind == Variable::Kind::local;
    expression.is_old = expression.kind != Kind::constant && (!is_local || expression.is_stored());
    for (Expr& operand : expression.operands) move_to_entry(operand);
}

Expr Typer::expression(const Phrase& phrase) {
    Expr built = build(phrase);
    built.text = tokens_.text_of(phrase.span);
    if (built.type->kind == Type::Kind::opaque) {
        fail(phrase, fmt::format("an expression cannot read a `{}`", built.type->label));
    }
    if (depth_of(built) > most_expression_depth)
        fail(phrase,
             fmt::format("the expression is nested more than {} deep", most_expression_depth));
    if (parts_of(built).size() > most_parts)
        fail(phrase, fmt::format("the expression has more than {} parts", most_parts));
    return built;
}

Expr Typer::expression(const Phrase& phrase, const TypeRef& type) {
    Expr built = expression(phrase);
    coerce(built, type, phrase);
    return built;
}

Expr Typer::location(const Phrase& phrase) {
    Expr place = build(phrase);
    place.text = tokens_.text_of(phrase.span);
    if (place.kind == Kind::length) {
        fail(phrase, "a length does not change alone",
             fmt::format("name the whole of `{}`", place.operands[0].text));
    }
    if (!place.is_stored()) {
        fail(phrase, fmt::format("`{}` is not a place in storage", place.text),
             "list state variables, or their entries and members");
    }
    return place;
}

Expr Typer::build(const Phrase& phrase) {
    if (phrase.span.begin < outermost_.begin || phrase.span.end > outermost_.end) {
        outermost_ = phrase.span;
        work_ = 0;
    }
    work_ += std::max(least_work, phrase.span.end - phrase.span.begin);
    if (work_ > most_work) {
        tokens_.document().fail(outermost_, "checking the types of this passes the limit of work",
                                "nest `sum` and `.code.length` less deeply");
    }
    if (auto known = usage_.special ? usage_.special(phrase) : std::nullopt)
        return std::move(*known);
    if (usage_.is_code || tokens_.text_of(phrase.span).contains('.')) {
        const std::optional<mpq_class> value = fraction(phrase);
        if (value && value->get_den() == 1) return constant(value->get_num());
    }
    switch (phrase.kind) {
        case Phrase::Kind::number:
        case Phrase::Kind::string: return literal(phrase);
        case Phrase::Kind::unary: return unary(phrase);
        case Phrase::Kind::binary: return binary(phrase);
        case Phrase::Kind::conditional: return conditional(phrase);
        case Phrase::Kind::call: return call(phrase);
        case Phrase::Kind::index: return indexed(expression(phrase.parts[0]), phrase.parts[1]);
        case Phrase::Kind::forall: return quantified(phrase);
        case Phrase::Kind::record: fail(phrase, "a clause cannot make a struct");
        case Phrase::Kind::name:
        case Phrase::Kind::member: break;
    }
    if (std::optional<Expr> found = named(phrase)) return std::move(*found);
    if (phrase.kind == Phrase::Kind::name) fail_unknown(phrase);
    return member(phrase);
}

Expr Typer::literal(const Phrase& phrase) {
    if (phrase.kind == Phrase::Kind::string) {
        return {.kind = Kind::text,
                .type = elementary_type("string"),
                .bytes = string_value(phrase, tokens_.document())};
    }
    const mpq_class value = number_value(phrase, tokens_.document());
    if (value.get_den() != 1) fail(phrase, "this is not a whole number", "scale both sides up");
    return constant(value.get_num());
}

std::optional<Expr> Typer::named(const Phrase& phrase) {
    const std::string name = phrase.dotted();
    if (name.empty()) return std::nullopt;
    if (name == "true" || name == "false") {
        return constant(name == "true" ? 1 : 0, elementary_type("bool"));
    }
    for (const Expr& bound : bound_ | std::views::reverse) {
        if (bound.variable.name == name) return bound;
        if (name.starts_with(bound.variable.name + ".")) return std::nullopt;
    }
    std::optional<Expr> found;
    try {
        found = scope_.find(name);
    } catch (const InputError& error) {
        fail(phrase, error.what());
    }
    if (!found) return from_context(phrase);
    if (found->variable.kind == Variable::Kind::result && !usage_.allows_result) {
        fail(phrase, fmt::format("`{}` has no value on entry", name),
             "only `ensures` can speak of what is returned, and not inside `old`");
    }
    return found;
}

std::optional<Expr> Typer::from_context(const Phrase& phrase) {
    const std::string name = phrase.dotted();
    const auto* found = std::ranges::find(context_names, name, &ContextName::name);
    if (found == context_names.end() || !scope_.has_context()) return std::nullopt;
    // A variable may be called `tx` or `block`.
    if (phrase.kind == Phrase::Kind::member && scope_.find(name.substr(0, name.find('.')))) {
        return std::nullopt;
    }
    if (!usage_.allows_transaction && (name.starts_with("msg.") || name.starts_with("tx."))) {
        fail(phrase, fmt::format("an invariant holds between calls, where there is no `{}`", name),
             "for any account, write `forall (address a) ...`");
    }
    return Expr{
        .kind = Kind::context, .type = elementary_type(found->type), .context = found->context};
}

void Typer::fail_unknown(const Phrase& phrase) const {
    std::vector<std::string> names = scope_.names();
    for (const Expr& bound : bound_) names.push_back(bound.variable.name);
    for (const char* word : {"true", "false", "old", "sum", "forall"}) names.emplace_back(word);
    if (scope_.has_context()) {
        for (const ContextName& known : context_names) names.emplace_back(known.name);
    }
    const std::string name = phrase.dotted();
    if (type_named(phrase)) fail(phrase, fmt::format("`{}` is a type, not a value", name));
    fail(phrase, fmt::format("unknown name `{}`", name), suggest(name, names));
}

TypeRef Typer::type_named(const Phrase& phrase) const {
    const std::string name = phrase.dotted();
    if (name.empty()) return nullptr;
    const TypeRef elementary = elementary_type(name == "payable" ? "address" : name);
    return elementary ? elementary : scope_.find_type(name);
}

const Field& Typer::field_of(const Type& type, const Phrase& phrase) const {
    const auto found = std::ranges::find(type.fields, phrase.text, &Field::name);
    if (found != type.fields.end()) return *found;
    std::vector<std::string> names;
    names.reserve(type.fields.size() + 1);
    for (const Field& field : type.fields) names.push_back(field.name);
    if (type.item && !type.key) names.emplace_back("length");
    if (type.kind == Type::Kind::address) names.emplace_back("balance");
    fail(phrase, fmt::format("`{}` has no member `{}`", type.label, phrase.text),
         suggest(phrase.text, names));
}

Expr Typer::member(const Phrase& phrase) {
    const Phrase& inner = phrase.parts[0];
    const TypeRef word = elementary_type("uint256");
    if (inner.is_call_of("type") && inner.parts.size() == 2) {
        const TypeRef type = type_named(inner.parts[1]);
        if (!type) fail_unknown(inner.parts[1]);
        const bool has_ends = type->is_number() || type->kind == Type::Kind::enumeration;
        if (has_ends && phrase.text == "max") return constant(type->max(), type);
        if (has_ends && phrase.text == "min") return constant(type->min(), type);
        fail(phrase, "`type` gives only the `min` and `max` of an integer or an enum");
    }
    if (const TypeRef type = type_named(inner); type && !named(inner)) {
        const auto found = std::ranges::find(type->enumerators, phrase.text);
        if (found != type->enumerators.end())
            return constant(found - type->enumerators.begin(), type);
        fail(phrase, fmt::format("`{}` has no member `{}`", type->label, phrase.text),
             suggest(phrase.text, type->enumerators));
    }
    if (inner.kind == Phrase::Kind::name && !named(inner)) fail_unknown(phrase);
    if (phrase.text == "length" && inner.kind == Phrase::Kind::member && inner.text == "code" &&
        !named(inner)) {
        Expr account = expression(inner.parts[0]);
        if (account.type->kind == Type::Kind::address)
            return operation(Kind::code_size, word, std::move(account));
    }

    Expr whole = expression(inner);
    const TypeRef type = whole.type;
    if (phrase.text == "balance" && type->kind == Type::Kind::address) {
        return operation(Kind::balance, word, std::move(whole));
    }
    if (phrase.text == "length") {
        if (whole.kind == Kind::text) return constant(whole.bytes.size(), word);
        if (type->kind == Type::Kind::fixed_bytes) return constant(type->bits / 8, word);
        if (type->kind == Type::Kind::fixed_array) return constant(to_integer(type->length), word);
        if (type->item && !type->key) {
            Expr length = operation(Kind::length, word, std::move(whole));
            length.is_old = length.operands[0].is_old;
            return length;
        }
    }
    const Field& field = field_of(*type, phrase);
    Expr node = operation(Kind::member, field.type, std::move(whole));
    node.field = field;
    return part(std::move(node));
}

Expr Typer::indexed(Expr whole, const Phrase& key) {
    const TypeRef type = whole.type;
    if (type->kind == Type::Kind::fixed_bytes) {
        // Each shift is undefined for an index that is past one of the ends.
        const TypeRef any = unbounded_integer();
        Expr bits = operation(Kind::multiply, any, number(key), constant(8));
        Expr rest = operation(Kind::subtract, any, constant(type->bits - 8), bits);
        Expr zero = operation(Kind::shift_right, any, constant(0), std::move(bits));
        Expr moved = operation(Kind::shift_right, any, std::move(whole), std::move(rest));
        return operation(Kind::cast, elementary_type("bytes1"),
                         operation(Kind::add, any, std::move(moved), std::move(zero)));
    }
    if (!type->item || whole.kind == Kind::text) {
        fail(key, fmt::format("`{}` is a `{}`, which has no entries", whole.text, type->label));
    }
    Expr position = type->key ? expression(key, type->key) : number(key);
    return part(operation(Kind::index, type->item, std::move(whole), std::move(position)));
}

Expr Typer::quantified(const Phrase& phrase) {
    const TypeRef type = type_named(phrase.parts[0]);
    if (!type || !type->is_scalar()) {
        const std::vector<std::string> usual = {"address", "uint256", "int256", "bytes32", "bool"};
        fail(phrase.parts[0], "`forall` ranges over an integer, address, bool, bytesN or enum",
             suggest(phrase.parts[0].dotted(), usual));
    }
    bound_.push_back(variable(
        {.kind = Variable::Kind::bound, .name = phrase.text, .index = bound_.size()}, type));
    Expr body = condition(phrase.parts[1]);
    Expr node = operation(Kind::forall, elementary_type("bool"), bound_.back(), std::move(body));
    bound_.pop_back();
    return node;
}

}  // namespace assay::lang
