// The front end for Foundry's tests: the world in which Forge and Halmos run them.
#pragma once

#include <expected>
#include <string>

#include "check/obligation.hpp"
#include "project/tests.hpp"

namespace assay::check {

/// Deploys a test contract and runs its `setUp`; or says why that cannot be done.
std::expected<Start, std::string> start_of(const project::Project& project,
                                           const project::Contract& contract);

Invocation call_of(const project::Contract& contract, const project::Function& function);

}  // namespace assay::check
