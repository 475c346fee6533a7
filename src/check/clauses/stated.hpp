// Clauses as claims for the engine.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "check/contract/claim.hpp"
#include "lang/clauses.hpp"

namespace assay::check::clauses {

/// A claim, and the clause whose result it gives.
struct Stated {
    contract::Claim claim;
    /// Claims with one range have one result between them. An assumption has none.
    project::SourceRange range;
    /// The function's, or "invariant".
    std::string name;
    SourceLine source;
    /// Why the clause could not be put into terms, if that turns out to be so.
    std::shared_ptr<std::string> obstacle = std::make_shared<std::string>();
    /// The `requires` clauses that it is claimed under, by the tags of its premises.
    std::vector<const lang::Clause*> preconditions{};
    /// Null for an `assert` or a hint.
    const lang::Clause* clause = nullptr;
    /// Its place in the bytecode is not known, for the reason in `obstacle`.
    bool is_erased = false;
};

/// With all but the claim's conditions filled in.
Stated stated_for(const lang::Clause& clause, std::string name);

/// Adds the assumptions, bounds and vouchers of another result that this one rests on.
void add_grounds(Result& into, const Result& other);

/// "@custom:ensures result > 0"
std::string text_of(const lang::Clause& clause);

/// The contract's invariants and assumptions, and the clauses of its constructor and of its
/// external functions. The clauses must outlive the session.
std::vector<Stated> outer_claims(const lang::ContractClauses& clauses, bool starts_empty);

}  // namespace assay::check::clauses
