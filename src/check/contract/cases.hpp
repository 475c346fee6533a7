#pragma once

#include <span>

#include "check/contract/subject.hpp"

namespace assay::check::contract {

/// Asks whether conditions that a scene has completed can hold. If that is not soon settled, it
/// takes apart the cases in which the witness of a `forall` is a key that the run writes: there
/// the two entries become one term, which the solver is slow to find by itself.
solve::Answer ask_by_cases(Scene& scene, std::span<const Term> conditions,
                           solve::Clock::duration budget);

}  // namespace assay::check::contract
