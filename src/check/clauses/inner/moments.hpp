// What the clauses of loops and internal functions say at the moments of one run.
#pragma once

#include "check/clauses/inner/activations.hpp"
#include "check/contract/claim.hpp"
#include "lang/clauses.hpp"

namespace assay::check::inner {

/// One claim's view of one run.
struct Moments {
    contract::Scene& scene;
    const Places& places;
    contract::Statement& statement;
    /// It is told why a clause could not be stated, and then the claim is not proved.
    std::shared_ptr<std::string> obstacle;

    /// That the condition is true at each arrival at the loop, and so in its general states.
    void state_invariant(const Node& loop, const lang::Expr& condition);
    /// The same for this: the word on which a `do` loop is about to branch is its condition.
    void state_test(const Node& loop, const lang::Expr& condition);
    /// One clause of a group, for each call of the function.
    void state_calls(const lang::FunctionClauses& group, const lang::Clause& clause);
};

/// The `requires` clauses under which a clause is claimed.
std::vector<const lang::Clause*> preconditions_of(const lang::FunctionClauses& group,
                                                  const lang::Clause& clause);

}  // namespace assay::check::inner
