#pragma once

#include "check/contract/subject.hpp"

namespace assay::check::contract {

/// Runs a scenario on the concrete EVM. The snapshots of its runs point at one another, so the
/// replay may be moved but a copy must not outlive it.
Replay play(Subject& subject, const Scenario& scenario);

}  // namespace assay::check::contract
