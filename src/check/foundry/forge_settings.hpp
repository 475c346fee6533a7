// Forge's settings for one call after a start. A `forge-config` comment of its function, or else of
// the test contract, overrides foundry.toml.
#pragma once

#include <optional>
#include <string>

#include "check/obligation.hpp"

namespace assay::check {

/// Whether the revert of a target fails an invariant.
bool fails_on_revert(const Start& start, const Invocation& call);

/// Whether `vm.expectRevert` is met by a revert of the frame that says it.
bool allows_internal_expect_revert(const Start& start, const Invocation& call);

/// Whether Forge makes a transaction of each call that this one makes.
bool isolates(const Start& start, const Invocation& call);

/// Why a test would not run here as it does under Forge, if it is one of Forge's and would not.
std::optional<std::string> difference_from_forge(const Start& start, const Invocation& test);

}  // namespace assay::check
