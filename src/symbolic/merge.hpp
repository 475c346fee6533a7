#pragma once

#include <optional>

#include "symbolic/state.hpp"

namespace assay::symbolic {

/// One state that stands for exactly the inputs of two, if they are at one place in one frame and
/// differ only in values that do not steer memory or jumps. No input may take both paths.
std::optional<State> merge(term::Store& store, const State& a, const State& b);

}  // namespace assay::symbolic
