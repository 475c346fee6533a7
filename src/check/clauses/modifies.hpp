#pragma once

#include <span>

#include "check/clauses/lower.hpp"

namespace assay::check::clauses {

/// That no variable but the locations, which are found in `frame.old`, differs in `frame.now`. It
/// has fresh variables for the keys that re-entry may write, so it can be checked but not assumed.
Term changes_only(Scene& scene, const Frame& frame, std::span<const lang::Expr* const> locations);

}  // namespace assay::check::clauses
