// Decides a query of few and narrow variables by trying every value of them.
#pragma once

#include <optional>

#include "solve/bounds.hpp"
#include "solve/solver.hpp"

namespace assay::solve {

/// The number of gates that a full search evaluates, if the circuit has no functions and that
/// number fits in 64 bits.
std::optional<uint64_t> enumeration_work(const Circuit& circuit, const Bounds& bounds);

/// For a circuit that has an enumeration_work.
Answer enumerate(const Circuit& circuit, const Bounds& bounds, term::Model start,
                 const Limits& limits);

}  // namespace assay::solve
