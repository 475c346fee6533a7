#pragma once

#include "check/machine/host.hpp"
#include "symbolic/cursor.hpp"

namespace assay::check {

struct Arbitrary {
    Data data;
    /// The lengths of the arrays and strings in it.
    std::vector<Term> lengths;
};

/// Every value that the wish allows, in the canonical ABI encoding. Arrays and strings have any
/// length, unless their items are themselves dynamic. `index` tells it from other inputs.
Arbitrary make_arbitrary(symbolic::Cursor& cursor, const Wish& wish, size_t index);

/// Whether a value for the wish has only the lengths that the user has stated.
bool has_stated_lengths(const Wish& wish, ByteView value);

}  // namespace assay::check
