// The shapes of storage slots. A pattern is a slot whose variables stand for any value, so that
// one term names, say, all the entries of a mapping.
#pragma once

#include <vector>

#include "project/contract.hpp"
#include "symbolic/theory.hpp"

namespace assay::check {

using term::Term;

/// A pattern of which the slot is an instance on this path. The layout may be null.
Term pattern_of(symbolic::Theory& theory, symbolic::Reasoner& path,
                const project::StorageLayout* layout, Term slot);

/// Whether the pattern names the entries of a mapping, which `is_entry` can recognise.
bool is_mapping(symbolic::Theory& theory, Term pattern);
/// Whether a slot is sure to be one of those entries.
bool is_entry(symbolic::Theory& theory, Term pattern, Term slot);

/// The bits of a slot that hold one value.
struct Field {
    unsigned from = 0;
    unsigned width = 256;

    [[nodiscard]] Word mask() const { return term::low_mask(width) << from; }
    Term in(term::Store& store, Term word) const { return store.slice(word, from, width); }
};

/// The whole word, unless the layout says how the slot is packed.
std::vector<Field> fields_of(symbolic::Theory& theory, const project::StorageLayout* layout,
                             Term slot);

}  // namespace assay::check
