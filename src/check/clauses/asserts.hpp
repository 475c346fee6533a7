#pragma once

#include <span>
#include <vector>

#include "check/clauses/stated.hpp"

namespace assay::check::clauses {

/// One claim for each `assert` that the contract's code can get to, that it does not fail; and one
/// for each of the ranges, that its arithmetic is safe. The project must outlive the session.
std::vector<Stated> assert_claims(const project::Project& project,
                                  const project::Contract& contract,
                                  std::span<const project::SourceRange> must_not_panic);

}  // namespace assay::check::clauses
