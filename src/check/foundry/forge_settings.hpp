// Forge's settings for one test. A `forge-config` comment of its function, or else of its
// contract, overrides foundry.toml.
#pragma once

#include "check/obligation.hpp"

namespace assay::check {

/// Whether the revert of a target fails an invariant.
bool fails_on_revert(const project::Project& project, const Invocation& test);

/// Whether `vm.expectRevert` is met by a revert of the frame that says it.
bool allows_internal_expect_revert(const project::Project& project, const Invocation& test);

}  // namespace assay::check
