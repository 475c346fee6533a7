// What the definition of equivalence compares. Each function gives conditions of which one can
// hold, on the pair's path, if the two differ in that respect.
#pragma once

#include "check/equiv/stepper.hpp"

namespace assay::check::equiv {

using Differences = std::vector<Term>;

Differences differences_in_data(Stepper& stepper, Pair& pair, const Data& a, const Data& b);
Differences differences_in_logs(Stepper& stepper, Pair& pair);
/// In every slot but the excepted.
Differences differences_in_storage(Stepper& stepper, Pair& pair,
                                   std::span<const Term> excepted = {});
Differences differences_in_transient(Stepper& stepper, Pair& pair);
/// For a pair that is calling on both sides. The storage is part of a call.
Differences differences_in_calls(Stepper& stepper, Pair& pair);
/// For a pair that has ended on both sides.
Differences differences_in_outcomes(Stepper& stepper, Pair& pair);

/// Whether the solver shows, within the limits, that the condition cannot hold on the path.
bool is_ruled_out(Inputs& inputs, const Path& path, Term condition, const solve::Limits& limits);
bool are_ruled_out(Inputs& inputs, const Path& path, const Differences& differences,
                   const solve::Limits& limits);

}  // namespace assay::check::equiv
