#include "check/induction/slots.hpp"

#include "symbolic/data.hpp"

namespace assay::check {
namespace {

using project::StorageLayout;
using project::StorageType;
using symbolic::mapping_input_size;
using symbolic::Theory;
using Encoding = StorageType::Encoding;

/// Each variable is named after its place, so slots of one shape give one term.
struct Generaliser {
    Theory& theory;
    symbolic::Reasoner& path;
    term::Store& store = theory.store;

    Term any(const std::string& place, const Word& greatest = Word::max()) {
        return theory.symbols.variable("any" + place, greatest);
    }

    /// Keeps the bits that are known, by which some layouts tell their mappings apart.
    Term word(Term value, const std::string& place) {
        if (value.is_constant()) return value;
        const term::Facts facts = store.facts(value);
        const Term open = store.bit_and(any(place), store.constant(facts.may & ~facts.must));
        return store.bit_or(open, store.constant(facts.must));
    }

    bool is_below(Term value, const Word& limit) {
        return path.implies(store.lt(value, store.constant(limit)));
    }

    Term slot(Term value, const std::string& place) {
        if (value.is_constant()) return value;
        auto derived = theory.hashes.derive(value);
        if (!derived) return word(value, place);
        Term offset = derived->offset;
        if (!offset.is_constant()) {
            if (!is_below(offset, symbolic::hash_reach)) return any(place);
            offset = any(place + "+", symbolic::hash_reach - 1);
        }
        auto& [size, words] = derived->input;
        for (size_t i = 0; i < words.size(); ++i) {
            const std::string inner = place + "." + std::to_string(i);
            if (i + 1 == words.size()) {
                words[i] = slot(words[i], inner);
            } else {
                words[i] = size == mapping_input_size ? any(inner) : word(words[i], inner);
            }
        }
        return store.add(theory.hashes.keccak(words, size), offset);
    }
};

struct Member {
    Field field;
    const StorageType* type = nullptr;
};

/// Finds what a layout puts in a slot.
struct Finder {
    Theory& theory;
    const StorageLayout& layout;
    std::vector<Member> found;

    void inside(const std::string& name, const Word& slot, unsigned offset) {
        const StorageType& type = layout.types.at(name);
        if (slot >= type.slots()) return;
        if (!type.members.empty()) return among(type.members, slot);
        if (type.encoding == Encoding::inplace && !type.value.empty()) return;
        found.push_back({{8 * offset, static_cast<unsigned>(8 * type.size_in_bytes.low())}, &type});
    }

    void among(std::span<const project::StorageVariable> variables, const Word& slot) {
        for (const project::StorageVariable& variable : variables) {
            inside(variable.type, slot - variable.slot, variable.offset);
        }
    }

    void at(Term slot) {
        if (slot.is_constant()) among(layout.variables, theory.store.value(slot));
        if (!found.empty()) return;
        const auto derived = theory.hashes.derive(slot);
        if (!derived || derived->input.size != mapping_input_size) return;
        at(derived->input.words.back());
        const std::vector<Member> parents = std::exchange(found, {});
        if (parents.empty() || parents[0].type->encoding != Encoding::mapping) return;
        if (!derived->offset.is_constant()) return;
        inside(parents[0].type->value, theory.store.value(derived->offset), 0);
    }
};

}  // namespace

Term pattern_of(Theory& theory, symbolic::Reasoner& path, const StorageLayout* layout, Term slot) {
    Generaliser generaliser{theory, path};
    if (layout != nullptr && !slot.is_constant() && !theory.hashes.derive(slot)) {
        for (const project::StorageVariable& variable : layout->variables) {
            const Word count = layout->types.at(variable.type).slots();
            const Term first = theory.store.constant(variable.slot);
            if (count > 1 && generaliser.is_below(theory.store.sub(slot, first), count)) {
                return theory.store.add(first, generaliser.any("[]", count - 1));
            }
        }
    }
    return generaliser.slot(slot, "");
}

bool is_mapping(Theory& theory, Term pattern) {
    if (pattern.is_constant()) return false;
    const auto derived = theory.hashes.derive(pattern);
    if (!derived || !derived->offset.is_constant() || derived->input.words.empty()) return false;
    const Term last = derived->input.words.back();
    return last.is_constant() || !theory.hashes.derive(last) || is_mapping(theory, last);
}

bool is_entry(Theory& theory, Term pattern, Term slot) {
    if (pattern.is_constant()) return pattern == slot;
    const auto general = theory.hashes.derive(pattern);
    if (!general) {
        // A word in a pattern takes every value that has its known bits.
        const term::Facts wide = theory.store.facts(pattern);
        const term::Facts narrow = theory.store.facts(slot);
        return (wide.must & ~narrow.must).is_zero() && (narrow.may & ~wide.may).is_zero();
    }
    const auto special = theory.hashes.derive(slot);
    if (!special || special->offset != general->offset) return false;
    if (special->input.size != general->input.size) return false;
    for (size_t i = 0; i < general->input.words.size(); ++i) {
        if (!is_entry(theory, general->input.words[i], special->input.words[i])) return false;
    }
    return true;
}

std::vector<Field> fields_of(Theory& theory, const StorageLayout* layout, Term slot) {
    std::vector<Field> fields;
    if (layout != nullptr) {
        Finder finder{theory, *layout, {}};
        finder.at(slot);
        for (const Member& member : finder.found) fields.push_back(member.field);
    }
    if (fields.empty()) fields.emplace_back();
    return fields;
}

}  // namespace assay::check
