// Which calls Forge makes in an invariant test, by the lists that the test contract gives.
#pragma once

#include <expected>
#include <string>

#include "check/sequence/outcomes.hpp"
#include "check/sequence/system.hpp"
#include "project/tests.hpp"

namespace assay::check {

/// The system of an invariant test in a state after its `setUp`; or why there is none.
std::expected<System, std::string> system_of(Runner& runner, const project::Test& test,
                                             const symbolic::State& state);

}  // namespace assay::check
