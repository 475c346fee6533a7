// Proposals and the votes on them.
#pragma once

#include <vector>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

/// The numbers, one for each proposal, to which votes are added.
const std::vector<Variable>& tallies_of(Survey& survey);

/// A rigid id.
Term any_proposal(Survey& survey);

/// What else is stored under a proposal's id alone.
std::vector<const Variable*> fields_of_proposals(Survey& survey);

/// The ids under which a run reads or writes any of that, tallies included.
std::vector<Term> proposals_in(Survey& survey, const Run& run);

}  // namespace assay::check::properties
