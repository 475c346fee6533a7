#include "check/clauses/validity.hpp"

#include <algorithm>

#include "check/contract/subject.hpp"
#include "lang/type.hpp"
#include "project/syntax.hpp"

namespace assay::check::clauses {
namespace {

using contract::Event;
using contract::Scene;
using lang::Type;
using lang::TypeRef;
using term::one;
using term::small;
using term::Term;
using term::zero;
using Kind = Type::Kind;

/// A struct may hold more of its own kind.
constexpr unsigned most_levels = 6;
/// Of a fixed array.
constexpr unsigned most_listed_slots = 8;
/// Of the slots that a dynamic array may span.
constexpr unsigned index_bits = 77;

/// From a mapping or a dynamic array to the slot that is `offset` into any entry or item.
struct Step {
    TypeRef whole;
    Word offset{};
};

/// The way from a fixed slot to values of one type.
struct Route {
    Word slot;
    std::vector<Step> steps;
    TypeRef type;
    /// Where they begin in their slot, in bits.
    std::vector<unsigned> shifts;
};

void find_routes(const Route& route, unsigned level, std::vector<Route>& found) {
    const Type& type = *route.type;
    const auto descend = [&](const TypeRef& part, const Word& slots, std::vector<unsigned> shifts) {
        Route longer{route.slot, route.steps, part, std::move(shifts)};
        if (type.kind == Kind::mapping || type.kind == Kind::dynamic_array)
            longer.steps.push_back({route.type});
        (longer.steps.empty() ? longer.slot : longer.steps.back().offset) += slots;
        // Only a copy of a whole struct writes back a bool that it has tidied.
        const bool matters = part->kind != Kind::boolean || type.kind == Kind::structure;
        if (matters && level < most_levels) find_routes(longer, level + 1, found);
    };
    if (type.kind == Kind::enumeration || type.kind == Kind::bytes || type.kind == Kind::boolean) {
        found.push_back(route);
    } else if (type.kind == Kind::mapping && type.key->is_scalar()) {
        descend(type.item, 0, {0});
    } else if (type.is_array()) {
        std::vector<unsigned> shifts(type.item->per_slot());
        for (unsigned i = 0; i < shifts.size(); ++i) shifts[i] = i * type.item->bits;
        const Word slots = std::min(type.slots, Word{most_listed_slots});
        for (Word at; at < slots; at += type.item->slots) descend(type.item, at, shifts);
    }
    for (const lang::Field& field : type.fields)
        descend(field.type, field.slot, {8 * field.offset});
}

Term is_valid(term::Store& store, const Route& route, Term word) {
    if (route.type->kind == Kind::bytes) {
        const Term length = store.shr(word, one);
        const Term is_long = store.both(store.le(small(symbolic::word_size), length),
                                        store.le(length, store.constant(UINT64_MAX)));
        const Term is_short = store.lt(store.slice(word, 1, 7), small(symbolic::word_size));
        return store.ite(store.slice(word, 0, 1), is_long, is_short);
    }
    const size_t count = route.type->kind == Kind::boolean ? 2 : route.type->enumerators.size();
    Term all = one;
    for (const unsigned shift : route.shifts) {
        all = store.both(all, store.lt(store.slice(word, shift, 8), store.constant(count)));
    }
    return all;
}

/// Whether a slot is one of a route's. Its term tells that only if `is_known`.
struct Match {
    Term is_known;
    Term is_it;
};

Term any_slot(Scene& scene, const Word& first, std::span<const Step> steps) {
    term::Store& store = scene.store;
    Term slot = store.constant(first);
    for (unsigned level = 0; const auto& [whole, offset] : steps) {
        const Term key = scene.any_key(level++, 256);
        slot = whole->kind == Kind::mapping
                   ? store.add(scene.entry(slot, key), store.constant(offset))
                   : store.add(scene.items(slot), store.slice(key, 0, index_bits));
    }
    return slot;
}

Match match(Scene& scene, const Word& first, std::span<const Step> steps, Term slot) {
    term::Store& store = scene.store;
    symbolic::Hashes& hashes = scene.theory.hashes;
    if (steps.empty()) return {one, hashes.same_slot(scene.path(), slot, store.constant(first))};
    if (hashes.same_slot(scene.path(), slot, any_slot(scene, first, steps)) == zero)
        return {one, zero};
    const auto derived = hashes.derive(slot);
    if (!derived) return {store.lt(slot, store.constant(symbolic::hash_margin)), zero};
    const Term is_near = store.lt(derived->offset, store.constant(symbolic::hash_reach));
    const auto& [whole, offset] = steps.back();
    const bool is_mapping = whole->kind == Kind::mapping;
    if (derived->input.size != (is_mapping ? symbolic::mapping_input_size : symbolic::word_size))
        return {is_near, zero};
    const Term within = is_mapping ? derived->offset
                                   : store.mod(derived->offset, store.constant(whole->item->slots));
    const Match parent =
        match(scene, first, steps.first(steps.size() - 1), derived->input.words.back());
    return {store.both(is_near, parent.is_known),
            store.both(parent.is_it, store.eq(within, store.constant(offset)))};
}

void state(const Route& route, Scene& scene, contract::Statement& statement) {
    term::Store& store = scene.store;
    for (size_t i = 0; i < scene.run.events.size(); ++i) {
        const Event& event = scene.run.events[i];
        if (event.reach == contract::Reach::total) statement.checks.push_back({i, zero});
        const bool reads = event.kind == Event::Kind::read;
        if ((!reads && event.kind != Event::Kind::write) || event.is_transient) continue;
        const auto [is_known, is_it] = match(scene, route.slot, route.steps, event.slot);
        const Term is_fine = store.implies(is_it, is_valid(store, route, event.value));
        if (reads) {
            statement.grants.push_back({i + 1, store.implies(is_known, is_fine)});
        } else {
            statement.checks.push_back({i, store.both(is_known, is_fine)});
        }
    }
}

}  // namespace

std::vector<Stated> validity_claims(const project::Project& project,
                                    const project::Contract& contract) {
    std::vector<Stated> all;
    for (const project::StorageVariable& variable : contract.storage.variables) {
        const auto* node = project.syntax->at(variable.declaration, "VariableDeclaration");
        if (node == nullptr) continue;
        const TypeRef type = lang::type_of(*node);
        std::vector<Route> routes;
        if (type->kind != Kind::boolean)
            find_routes({variable.slot, {}, type, {8 * variable.offset}}, 0, routes);
        for (const Route& route : routes) {
            all.push_back({.claim = {.role = contract::Claim::Role::hint,
                                     .text = "`" + variable.name + "` holds only valid values",
                                     .of_run = std::bind_front(state, route)},
                           .range = variable.declaration});
        }
    }
    return all;
}

}  // namespace assay::check::clauses
