// The front end for Foundry's tests: the world in which Forge and Halmos run them.
#pragma once

#include <expected>
#include <optional>
#include <string>

#include "check/obligation.hpp"
#include "project/tests.hpp"

namespace assay::check {

/// The rules under which a contract runs, and its libraries; or says why they cannot be had.
std::expected<Start, std::string> surroundings_of(const project::Project& project,
                                                  const project::Contract& contract);

/// Deploys a test contract and runs its `setUp`; or says why that cannot be done.
std::expected<Start, std::string> start_of(const project::Project& project,
                                           const project::Contract& contract);

/// Halmos prefers one with `Symbolic` in its name, so that `setUp` can stay concrete for Forge.
const project::Function* find_set_up(const project::Contract& contract);

/// Null unless it is a DSTest, whose older versions record a failure nowhere else.
const project::StorageVariable* find_failure_flag(const project::Contract& contract);

/// Where the library with this id is deployed.
Address library_address(const std::string& id);

Invocation call_of(const project::Contract& contract, const project::Function& function);

/// Before 0.5.13 the compiler does not say where DSTest's flag is, so it is asked for after a test.
std::optional<Invocation> flag_reading_for(const project::Contract& contract);

}  // namespace assay::check
