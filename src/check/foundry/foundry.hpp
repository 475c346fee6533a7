// The front end for Foundry's tests: the world in which Forge and Halmos run them.
#pragma once

#include <expected>
#include <optional>
#include <string>

#include "check/obligation.hpp"
#include "project/test_settings.hpp"
#include "project/tests.hpp"

namespace assay::check {

/// Under Forge it holds as much as the senders.
inline constexpr Word library_deployer = 0x1f95d37f27ea0dea9c252fc09d5a6eaa97647353_w;

/// The rules under which a contract runs, and its libraries; or says why they cannot be had.
std::expected<Start, std::string> surroundings_of(const project::Project& project,
                                                  const project::Contract& contract);

/// Deploys a test's contract and runs its `setUp`; or says why that cannot be done. The tests of
/// one contract have the same start if all of them, or none, are Forge's own.
std::expected<Start, std::string> start_of(const project::Project& project,
                                           const project::Test& test, Outside& outside);

/// Where a test contract is deployed.
Address test_address(const project::TestSettings& settings);

/// Halmos prefers one with `Symbolic` in its name, so that `setUp` can stay concrete for Forge.
const project::Function* find_set_up(const project::Contract& contract);

/// Null unless it is a DSTest, whose older versions record a failure nowhere else.
const project::StorageVariable* find_failure_flag(const project::Contract& contract);

/// Where the library with this id is deployed.
Address library_address(const std::string& id);

/// A call of the test contract by the default sender.
Invocation call_of(const Start& start, const project::Function& function);
/// The same by the sender that the project sets.
Invocation test_call_of(const Start& start, const project::Function& function);

/// Before 0.5.13 the compiler does not say where DSTest's flag is, so it is asked for after a test.
std::optional<Invocation> flag_reading_for(const Start& start);

}  // namespace assay::check
