#include "check/search/layout.hpp"

#include "symbolic/data.hpp"

namespace assay::check {
namespace {

using project::StorageType;
using term::Term;
using Encoding = StorageType::Encoding;

/// Finds the innermost type that a slot belongs to, or null where the slot's term does not say.
class Reader {
public:
    Reader(symbolic::Theory& theory, const project::StorageLayout& layout)
        : theory_(theory), store_(theory.store), layout_(layout) {}

    const StorageType* type_at(Term slot) {
        if (slot.is_constant()) {
            if (const auto* type = among(layout_.variables, store_.value(slot))) return type;
        }
        const auto derived = theory_.hashes.derive(slot);
        if (!derived || derived->input.words.empty()) return nullptr;
        const StorageType* parent = type_at(derived->input.words.back());
        if (parent == nullptr) return nullptr;
        const size_t size = derived->input.size;
        if (parent->encoding == Encoding::dynamic_array && size == symbolic::word_size) {
            const Term is_near = store_.lt(derived->offset, store_.constant(symbolic::hash_reach));
            stays_in_arrays = store_.both(stays_in_arrays, is_near);
            return in_items(type(parent->value), derived->offset);
        }
        const bool is_entry =
            parent->encoding == Encoding::mapping && size == symbolic::mapping_input_size;
        if (!is_entry || !derived->offset.is_constant()) return nullptr;
        return inside(type(parent->value), store_.value(derived->offset));
    }

    /// An index that is too large could lead to any slot.
    Term stays_in_arrays = term::one;

private:
    const StorageType& type(const std::string& name) const { return layout_.types.at(name); }

    const StorageType* in_items(const StorageType& item, Term offset) {
        const Term rest = store_.mod(offset, store_.constant(item.slots()));
        return rest.is_constant() ? inside(item, store_.value(rest)) : nullptr;
    }

    const StorageType* inside(const StorageType& outer, const Word& offset) {
        if (offset >= outer.slots()) return nullptr;
        if (outer.encoding != Encoding::inplace) return &outer;
        if (!outer.members.empty()) return among(outer.members, offset);
        return outer.value.empty() ? &outer : in_items(type(outer.value), store_.constant(offset));
    }

    const StorageType* among(std::span<const project::StorageVariable> variables,
                             const Word& slot) {
        for (const project::StorageVariable& variable : variables) {
            if (const auto* found = inside(type(variable.type), slot - variable.slot)) return found;
        }
        return nullptr;
    }

    symbolic::Theory& theory_;
    term::Store& store_;
    const project::StorageLayout& layout_;
};

}  // namespace

Term is_array_length(symbolic::Theory& theory, const project::StorageLayout& layout, Term slot) {
    Reader reader(theory, layout);
    const StorageType* type = reader.type_at(slot);
    const bool is_array = type != nullptr && type->encoding == Encoding::dynamic_array;
    return is_array ? reader.stays_in_arrays : term::zero;
}

}  // namespace assay::check
