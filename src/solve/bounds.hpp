// The ranges that a query's terms must lie in if its conditions hold.
#pragma once

#include <optional>
#include <vector>

#include "solve/circuit.hpp"

namespace assay::solve {

struct Bound {
    term::Facts facts;
    /// Narrowed by a user of the gate, so it does not follow from the bounds of the inputs.
    bool imposed = false;
    /// A sum, difference, product or wide quotient that is known not to wrap.
    bool fits = false;
};

using Bounds = std::vector<Bound>;

/// A bound for each gate, or nothing if the conditions cannot hold.
std::optional<Bounds> find_bounds(const Circuit& circuit);

}  // namespace assay::solve
