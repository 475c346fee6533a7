// Proposals and the votes on them. Where there is one proposal at a time, its id is zero.
#pragma once

#include <map>
#include <vector>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

/// The numbers to which votes are added. A first key is the proposal, and a second the option.
const std::vector<Variable>& tallies_of(Survey& survey);

inline Term proposal_of(const std::vector<Term>& keys) {
    return keys.empty() ? term::zero : keys.front();
}

struct Vote {
    Term id;
    Term weight;
};

/// What the run adds to the tallies, by proposal. A retraction adds nothing.
std::vector<Vote> votes_in(Survey& survey, const Run& run);
/// The caller, or an account under which the run notes the vote.
Term is_voter(Survey& survey, Scene& scene, Term account);

/// A rigid id.
Term any_proposal(Survey& survey);

/// What else is stored under a proposal's id alone.
std::vector<const Variable*> fields_of_proposals(Survey& survey);

/// The formula for a field of one proposal, or for a variable that has no key.
Term field_of(Survey& survey, const Variable& field, Term id);
/// Its value, where the id is a term of the scene's run.
Term field_at(Survey& survey, Scene& scene, const Snapshot& moment, const Variable& field, Term id);

/// The ids under which a run reads or writes any of that, tallies included.
std::vector<Term> proposals_in(Survey& survey, const Run& run);
/// The same, each with the place of the first event that uses it.
std::map<Term, size_t> first_uses_of_proposals(Survey& survey, const Run& run);

/// The field that holds the time at which a proposal's votes are weighed, or null.
const Variable* snapshot_of(Survey& survey);

/// Whether it is made under an id that is new, or as the tallies start afresh.
bool opens_proposal(Survey& survey, const Change& change);
/// Whether the run sets a tally to something that does not depend on what it was.
bool resets_tally(Survey& survey, const Run& run);

}  // namespace assay::check::properties
