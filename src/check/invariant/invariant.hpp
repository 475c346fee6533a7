// The front end for Foundry's invariant tests.
#pragma once

#include "check/engine.hpp"
#include "check/invariant/targets.hpp"
#include "project/tests.hpp"

namespace assay::check {

/// The moves and the claim of an invariant test, in a state after its `setUp`.
std::expected<System, std::string> invariant_system(Runner& runner, const project::Test& test,
                                                    const symbolic::State& state,
                                                    const Conduct& conduct);

/// Fills in the verdict on the test after any calls from its start, and all that qualifies it.
void decide_invariant(const ExploredStart& start, const project::Test& test, const Effort& effort,
                      const Conduct& conduct, Result& result);

}  // namespace assay::check
