// Local search for a model. It takes a condition that is false, works out down the term what one
// variable would have to be to make it true, sets it, and repeats.
#pragma once

#include <optional>

#include "solve/bounds.hpp"
#include "solve/limits.hpp"
#include "term/model.hpp"

namespace assay::solve {

struct Effort {
    uint64_t moves = 0;
    uint64_t seed = 0;
};

/// A model of the circuit's conditions, found by changing `start`.
std::optional<term::Model> guess(const Circuit& circuit, const Bounds& bounds,
                                 const term::Model& start, Effort effort, const Limits& limits);

}  // namespace assay::solve
