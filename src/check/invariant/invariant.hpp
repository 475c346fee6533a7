// The front end for Foundry's invariant tests.
#pragma once

#include "check/engine.hpp"
#include "project/tests.hpp"

namespace assay::check {

/// Fills in the verdict on the test after any calls from its start, and all that qualifies it.
void decide_invariant(const ExploredStart& start, const project::Test& test, const Effort& effort,
                      const Conduct& conduct, Result& result);

}  // namespace assay::check
