#pragma once

#include <span>

#include "solve/limits.hpp"
#include "term/model.hpp"

namespace assay::check {

/// Moves each input, a variable or an application, to the smallest round value at which the
/// conditions still hold. They must hold to begin with.
void round_off(const term::Store& store, std::span<const term::Term> conditions,
               std::span<const term::Term> inputs, term::Model& model, const solve::Limits& limits);

}  // namespace assay::check
