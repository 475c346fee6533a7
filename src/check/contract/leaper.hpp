// For a claim about storage and calls, where functions have loops that cannot be unrolled or
// closed.
//
// Such a function is given any calldata, and its loops are not run. One that touches only the stack
// and memory is left at once, by each way out, with all that it could change forgotten. Any other
// is run once as it is, and then from any state. What must revert after a leap is not followed, so
// this serves no claim about reverts.
#pragma once

#include <memory>
#include <span>

#include "check/contract/monitor.hpp"

namespace assay::check::contract {

/// For the functions that were not explored in full. Null if those are all views.
std::unique_ptr<Monitor> leap_over_loops(std::span<const Run> runs);

/// The monitor may be any, or null.
bool leaps_in(const Monitor* monitor, const Door& door);

/// Whether the term rests on a word that was forgotten in a leap.
bool has_forgotten(const term::Store& store, Term term);

}  // namespace assay::check::contract
