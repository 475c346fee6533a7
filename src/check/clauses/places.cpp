// Finds and reads what an expression names: in storage, in ABI data, or in memory.
#include <algorithm>

#include "check/clauses/lower.hpp"
#include "check/contract/subject.hpp"
#include "project/syntax.hpp"
#include "symbolic/values.hpp"

namespace assay::check::clauses {
namespace {

using lang::Expr;
using lang::Type;
using Kind = Type::Kind;
using symbolic::unsupported;
using symbolic::word_size;
using term::one;
using term::small;
using term::zero;

/// No array is longer than 2^64, so an index that is in range keeps its value.
constexpr unsigned index_bits = 64;
constexpr unsigned calldata_bits = 32;
constexpr unsigned most_summed_items = 64;

bool is_dynamic(const Type& type) {
    if (type.kind == Kind::fixed_array) return is_dynamic(*type.item);
    const auto has_dynamic = [](const lang::Field& field) { return is_dynamic(*field.type); };
    return type.kind == Kind::dynamic_array || type.kind == Kind::bytes ||
           std::ranges::any_of(type.fields, has_dynamic);
}

Word head_size(const Type& type) {
    if (is_dynamic(type) || type.is_scalar() || type.kind == Kind::opaque) return word_size;
    if (type.kind == Kind::fixed_array) return type.length * head_size(*type.item);
    Word size;
    for (const lang::Field& field : type.fields) size += head_size(*field.type);
    return size;
}

/// The value whose head is at `head`, in a tuple or an array that begins at `start`.
Place decode(Scene& scene, const Type& type, const Data& data, Term start, Term head) {
    term::Store& store = scene.store;
    if (type.is_scalar()) return {.at = scene.word(data, head)};
    Place place{.kind = Place::Kind::encoded, .at = head, .data = data};
    if (is_dynamic(type)) place.at = store.add(start, scene.word(data, head));
    if (type.kind == Kind::dynamic_array || type.kind == Kind::bytes) {
        place.length = scene.word(data, place.at);
        place.at = store.add(place.at, small(word_size));
    }
    return place;
}

/// What the word at an offset of memory holds, or points to.
Place in_memory(Scene& scene, const Type& type, Place whole, Term offset) {
    whole.at = whole.memory->word_at(scene.path(), offset);
    if (type.is_scalar()) whole.kind = Place::Kind::word;
    return whole;
}

bool has_enum(const Type& type) {
    const auto is_in_field = [](const lang::Field& field) { return has_enum(*field.type); };
    return type.kind == Kind::enumeration || (type.is_array() && has_enum(*type.item)) ||
           std::ranges::any_of(type.fields, is_in_field);
}

std::vector<lang::TypeRef> types_of_fields(const Type& type) {
    std::vector<lang::TypeRef> types;
    types.reserve(type.fields.size());
    for (const lang::Field& each : type.fields) types.push_back(each.type);
    return types;
}

Term is_valid(Scene& scene, const lang::TypeRef& type, const Place& place);

Term are_valid(Scene& scene, const Data& data, Term start, std::span<const lang::TypeRef> types) {
    Term all = one;
    for (size_t i = 0; i < types.size(); ++i) {
        if (!has_enum(*types[i])) continue;
        all = scene.store.both(
            all, is_valid(scene, types[i], field_of_tuple(scene, data, start, types, i)));
    }
    return all;
}

Term is_valid(Scene& scene, const lang::TypeRef& type, const Place& place) {
    term::Store& store = scene.store;
    if (type->is_scalar()) return store.lt(place.at, store.constant(type->enumerators.size()));
    if (!type->is_array()) return are_valid(scene, place.data, place.at, types_of_fields(*type));
    const Term length =
        type->kind == Kind::fixed_array ? store.constant(type->length) : place.length;
    return scene.forall(
        "item", calldata_bits, [&scene, &store, item = type->item, place, length](Term index) {
            const Term head =
                store.add(place.at, store.mul(index, store.constant(head_size(*item))));
            return store.implies(
                store.lt(index, length),
                is_valid(scene, item, decode(scene, *item, place.data, place.at, head)));
        });
}

Term start_of_arguments(const contract::Run& run) {
    return run.door.kind == contract::Door::Kind::function ? small(sizeof(project::Selector))
                                                           : zero;
}

bool is_stored(const Place& place) {
    return place.kind == Place::Kind::storage || place.kind == Place::Kind::transient;
}

}  // namespace

Place field_of_tuple(Scene& scene, const Data& data, Term start,
                     std::span<const lang::TypeRef> types, size_t index) {
    Word offset;
    for (const lang::TypeRef& earlier : types.first(index)) offset += head_size(*earlier);
    return decode(scene, *types[index], data, start,
                  scene.store.add(start, scene.store.constant(offset)));
}

Term has_valid_enums(Scene& scene, std::span<const lang::TypeRef> types) {
    return are_valid(scene, scene.run.calldata, start_of_arguments(scene.run), types);
}

Frame outer_frame(const Snapshot& now, const Snapshot& old, std::vector<lang::TypeRef> arguments,
                  std::vector<lang::TypeRef> results) {
    const auto place_of = [arguments = std::move(arguments), results = std::move(results)](
                              Scene& scene, const Expr& node) -> Place {
        const contract::Run& run = scene.run;
        const lang::Variable& variable = node.variable;
        const bool is_result = variable.kind == lang::Variable::Kind::result;
        if (!is_result && variable.kind != lang::Variable::Kind::argument)
            unsupported("`" + node.text + "` here");
        const Data& data = is_result ? run.output : run.calldata;
        // The fallback function takes and gives its bytes as they are.
        if (run.door.kind == contract::Door::Kind::fallback) {
            return {.kind = Place::Kind::encoded, .data = data, .length = data.size};
        }
        return field_of_tuple(scene, data, is_result ? zero : start_of_arguments(run),
                              is_result ? results : arguments, variable.index);
    };
    return {&now, &old, place_of};
}

Lowering::Value Lowering::from_bits(const Type& type, Term bits) {
    if (type.kind == Kind::boolean) return {store_.truth(bits)};
    if (!type.is_signed()) return {bits};
    return {scene_.integers().from_signed(bits, type.bits), one,
            store_.sign_extend(bits, small((type.bits / 8) - 1))};
}

Lowering::Value Lowering::from_word(const Type& type, Term word) {
    if (type.kind == Kind::boolean) return {store_.truth(word)};
    return from_bits(
        type, store_.slice(word, type.kind == Kind::fixed_bytes ? 256 - type.bits : 0, type.bits));
}

std::pair<Term, Term> Lowering::to_word(const Type& type, const Value& value, const Type& from) {
    contract::Arithmetic& integers = scene_.integers();
    Term word = value.word.value_or(integers.low_word(value.number));
    if (type.kind == Kind::fixed_bytes) word = store_.shl(word, small(256 - type.bits));
    const bool is_within =
        from.kind != Kind::integer && from.min() >= type.min() && from.max() <= type.max();
    if (is_within) return {word, one};
    return {word, store_.both(integers.at_most(constant(type.min()), value.number),
                              integers.at_most(value.number, constant(type.max())))};
}

Term Lowering::load(const Place& place, Term slot, const Snapshot& moment) {
    return place.kind == Place::Kind::transient ? scene_.transient(moment, slot)
                                                : scene_.storage(moment, slot);
}

Lowering::Value Lowering::read(const Type& type, const Place& place, const Snapshot& moment) {
    if (!type.is_scalar() || type.bits == 0) unsupported("reading a whole `" + type.label + "`");
    Value found =
        is_stored(place)
            ? from_bits(type, store_.slice(store_.shr(load(place, place.at, moment), place.shift),
                                           0, type.bits))
            : from_word(type, place.at);
    found.is_defined = place.is_defined;
    return found;
}

Term Lowering::length_of(const Type& type, const Place& place, const Snapshot& moment) {
    if (type.kind == Kind::fixed_array) return store_.constant(type.length);
    if (place.kind == Place::Kind::encoded) return place.length;
    if (place.kind == Place::Kind::memory) return place.memory->word_at(scene_.path(), place.at);
    const Term head = load(place, place.at, moment);
    if (type.kind != Kind::bytes) return head;
    return store_.ite(store_.slice(head, 0, 1), store_.shr(head, one), store_.slice(head, 1, 7));
}

Place Lowering::member(const Type& type, Place whole, const lang::Field& field) {
    if (is_stored(whole)) {
        whole.at = store_.add(whole.at, store_.constant(field.slot));
        whole.shift = small(8 * field.offset);
        return whole;
    }
    if (whole.kind == Place::Kind::memory) {
        return in_memory(scene_, *field.type, whole,
                         store_.add(whole.at, store_.constant(field.index * word_size)));
    }
    Place found = field_of_tuple(scene_, whole.data, whole.at, types_of_fields(type), field.index);
    found.is_defined = whole.is_defined;
    return found;
}

Place Lowering::item(const Type& type, Place whole, Term index, const Snapshot& moment) {
    const Type& inner = *type.item;
    const bool is_bytes = type.kind == Kind::bytes;
    const auto times = [&](Term count, const Word& size) {
        return store_.mul(count, store_.constant(size));
    };
    if (whole.kind == Place::Kind::memory) {
        const Term first =
            type.kind == Kind::fixed_array ? whole.at : store_.add(whole.at, small(word_size));
        return in_memory(scene_, inner, whole,
                         store_.add(first, times(index, is_bytes ? 1 : word_size)));
    }
    if (whole.kind == Place::Kind::encoded) {
        const Term head = store_.add(whole.at, times(index, is_bytes ? Word{1} : head_size(inner)));
        Place found = decode(scene_, inner, whole.data, whole.at, head);
        found.is_defined = whole.is_defined;
        return found;
    }
    Term first = type.kind == Kind::fixed_array ? whole.at : scene_.items(whole.at);
    const Term per_slot = small(inner.per_slot());
    Term column = store_.mod(index, per_slot);
    if (is_bytes) {
        first = store_.ite(store_.slice(load(whole, whole.at, moment), 0, 1), first, whole.at);
        column = store_.sub(small(word_size - 1), column);
    }
    whole.at = store_.add(first, times(store_.div(index, per_slot), inner.slots));
    whole.shift = times(column, inner.bits);
    return whole;
}

Place Lowering::entry(const Expr& node, Place whole) {
    const Type& type = *node.operands[0].type->key;
    const Expr& key = node.operands[1];
    whole.shift = zero;
    if (!type.is_scalar()) {
        const Data text = bytes_of(key, whole.is_defined);
        whole.at = hash(concat(scene_.path(), text, symbolic::word_data(whole.at)));
        return whole;
    }
    const Value found = value(key);
    const auto [word, fits] = to_word(type, found, *key.type);
    whole.is_defined = store_.both(whole.is_defined, store_.both(found.is_defined, fits));
    whole.at = scene_.entry(whole.at, word);
    return whole;
}

Place Lowering::immutable(const lang::Variable& variable) {
    for (const project::Placeholder& place : scene_.subject.contract.runtime.immutables) {
        if (place.declaration == variable.declaration->range())
            return {.at = scene_.immutable(place)};
    }
    throw symbolic::Stop{.reason = "the deployed code does not hold `" + variable.name +
                                   "`, since it never reads it"};
}

Place Lowering::place(const Expr& node) {
    if (node.kind == Expr::Kind::variable) {
        const lang::Variable& variable = node.variable;
        if (variable.kind == lang::Variable::Kind::immutable) return immutable(variable);
        if (variable.kind != lang::Variable::Kind::state) {
            if (!frame_.place_of) unsupported("`" + node.text + "` here");
            return frame_.place_of(scene_, node);
        }
        const bool is_transient = node.location == lang::Location::transient;
        return {is_transient ? Place::Kind::transient : Place::Kind::storage,
                store_.constant(variable.slot), small(8 * variable.offset)};
    }
    if (node.kind != Expr::Kind::member && node.kind != Expr::Kind::index) {
        unsupported("taking a part of `" + node.text + "`");
    }
    const Expr& outer = node.operands[0];
    const Type& type = *outer.type;
    Place whole = place(outer);
    if (node.kind == Expr::Kind::member) return member(type, std::move(whole), node.field);
    if (type.kind == Kind::mapping) return entry(node, std::move(whole));
    contract::Arithmetic& integers = scene_.integers();
    const Value index = value(node.operands[1]);
    const Term length = length_of(type, whole, moment_of(outer));
    const Term is_within =
        store_.both(integers.at_most({}, index.number), integers.less(index.number, length));
    whole.is_defined = store_.both(whole.is_defined, store_.both(index.is_defined, is_within));
    Term position = integers.low_word(index.number);
    const Term bound = store_.constant(Word{1} << index_bits);
    // Where the path shows it, the index is left as the code has it.
    const bool is_short = type.kind != Kind::fixed_array || type.length <= Word{1} << index_bits;
    if (is_short && !scene_.path().implies(store_.lt(position, bound))) {
        position = store_.slice(position, 0, index_bits);
    }
    return item(type, std::move(whole), position, moment_of(outer));
}

Lowering::Value Lowering::total(const Expr& node) {
    contract::Arithmetic& integers = scene_.integers();
    const Expr& outer = node.operands[0];
    const Type& type = *outer.type;
    const lang::Field& field = node.field;
    const Place whole = place(outer);
    const Snapshot& moment = moment_of(outer);
    Wide sum;
    if (type.kind == Kind::mapping) {
        const Term pattern =
            store_.add(scene_.entry(whole.at, scene_.any_key()), store_.constant(field.slot));
        const unsigned from = 8 * field.offset;
        const unsigned bits = field.type->bits;
        sum = scene_.sum(moment, {pattern, {from, bits}});
        if (field.type->is_signed()) {
            const Wide negatives = scene_.sum(moment, {pattern, {from + bits - 1, 1}});
            sum = integers.subtract(
                sum, integers.multiply(negatives, constant(lang::power_of_two(bits))));
        }
        return {sum, whole.is_defined};
    }
    const Term length = length_of(type, whole, moment);
    for (unsigned index = 0; !scene_.path().implies(store_.le(length, small(index))); ++index) {
        if (index == most_summed_items) unsupported("`sum` of an array that may be long");
        Place part = item(type, whole, small(index), moment);
        if (!type.item->is_scalar()) part = member(*type.item, std::move(part), field);
        const Wide addend = read(*field.type, part, moment).number;
        sum = integers.add(sum, integers.select(store_.lt(small(index), length), addend, {}));
    }
    return {sum, whole.is_defined};
}

Data Lowering::bytes_of(const Expr& node, Term& is_defined) {
    if (node.kind == Expr::Kind::text) return symbolic::constant_data(store_, node.bytes);
    if (node.type->is_scalar()) {
        const Value found = value(node);
        is_defined = store_.both(is_defined, found.is_defined);
        return symbolic::word_data(found.word.value_or(scene_.integers().low_word(found.number)),
                                   node.type->bits / 8);
    }
    const Place found = place(node);
    is_defined = store_.both(is_defined, found.is_defined);
    const Snapshot& moment = moment_of(node);
    const Term length = length_of(*node.type, found, moment);
    if (found.kind == Place::Kind::encoded)
        return slice(scene_.path(), found.data, found.at, length);
    if (found.kind == Place::Kind::memory) {
        return found.memory->read(scene_.path(), store_.add(found.at, small(word_size)), length);
    }
    const auto size = symbolic::small_constant(store_, length);
    if (!size) unsupported("hashing stored bytes of any length");
    std::vector<Term> words;
    for (int64_t at = 0; at < *size; at += word_size) {
        words.push_back(
            load(found, item(*node.type, found, store_.constant(at), moment).at, moment));
    }
    return slice(scene_.path(), symbolic::words_data(store_, words), zero, length);
}

/// As the code's own hashes are made, so that equal data gives one term.
Term Lowering::hash(const Data& data) {
    symbolic::Settings settings = scene_.subject.settings();
    settings.hashes_any_length = true;
    symbolic::Values values(scene_.theory, settings);
    values.state.path = scene_.run.path;
    try {
        return values.keccak(data);
    } catch (const symbolic::OutOfTime&) {
        throw symbolic::Stop{.reason = "it timed out"};
    }
}

}  // namespace assay::check::clauses
