// What `--explain` says about the proofs of one contract.
#pragma once

#include <span>

#include "check/clauses/stated.hpp"
#include "check/contract/session.hpp"

namespace assay::check::clauses {

/// Adds remarks to the findings, which the session has made for these claims with `explains`.
void explain(contract::Session& session, std::span<const Stated> claims,
             std::span<contract::Finding> findings);

}  // namespace assay::check::clauses
