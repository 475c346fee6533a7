// The front end for clauses.
#pragma once

#include <span>
#include <vector>

#include "check/prove.hpp"

namespace assay::lang {
struct ProjectClauses;
}

namespace assay::check::clauses {

/// One result for each clause that the filter selects, and for each `assert` in a contract that is
/// listed, in the order of the sources. Each of the ranges has one too, which an overflow in it
/// breaks.
std::vector<Result> prove_clauses(const project::Project& project,
                                  const lang::ProjectClauses& clauses, const ProveOptions& options,
                                  const OnResult& on_result,
                                  std::span<const project::SourceRange> must_not_panic = {});

}  // namespace assay::check::clauses
