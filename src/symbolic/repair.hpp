#pragma once

#include "symbolic/theory.hpp"

namespace assay::symbolic {

/// From a model of `conditions`, in which the solver may have made up hashes and signatures, finds
/// one in which they are real. Unsat means that real values rule the conditions out.
solve::Answer repair(Theory& theory, std::span<const Term> conditions, solve::Witness model,
                     const solve::Limits& limits);

}  // namespace assay::symbolic
