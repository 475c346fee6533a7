// Storage can hold what Solidity never writes: an enum out of range, a bool of 2, a string whose
// length is badly encoded. Code that reads such a value panics or tidies it, which would break true
// clauses from states that nothing reaches.
#pragma once

#include <vector>

#include "check/clauses/stated.hpp"
#include "project/project.hpp"

namespace assay::check::clauses {

/// Hints that only valid values are written, and so read: one for each place in the layout.
std::vector<Stated> validity_claims(const project::Project& project,
                                    const project::Contract& contract);

}  // namespace assay::check::clauses
