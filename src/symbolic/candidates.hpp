// Guesses at a loop's invariant. Any guess is safe, since only those that pruning leaves are used.
#pragma once

#include <span>
#include <vector>

#include "symbolic/havoc.hpp"

namespace assay::symbolic {

/// Conditions on the general state, from those that a turn meets and the goals that must hold.
std::vector<Term> propose_candidates(term::Store& store, const Havoc& havoc,
                                     std::span<const Term> conditions, std::span<const Term> goals,
                                     std::span<const term::Substitution> turns);

enum class Premise : uint8_t { path_alone, path_and_candidates };

/// Drops candidates until the premise implies all the rest at `values`. Says whether it dropped
/// any.
bool prune(Theory& theory, std::vector<Term>& candidates, const Path& path, Premise premise,
           const term::Substitution& values, const solve::Limits& limits);

}  // namespace assay::symbolic
