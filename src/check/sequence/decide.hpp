#pragma once

#include "check/result.hpp"
#include "check/search/search.hpp"
#include "check/sequence/outcomes.hpp"
#include "check/sequence/system.hpp"

namespace assay::check {

/// What is found out about a system's claim from one state of its start, within the runner's
/// limits: a proof by induction, a shortest counterexample, or how far the search for one got.
Findings decide_system(Runner& runner, const System& system, const symbolic::State& start);

}  // namespace assay::check
