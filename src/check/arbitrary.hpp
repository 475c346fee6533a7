#pragma once

#include "check/host.hpp"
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

}  // namespace assay::check
