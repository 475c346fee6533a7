// Says whether what the concrete EVM did breaks a claim.
#pragma once

#include <optional>
#include <span>

#include "check/contract/held.hpp"

namespace assay::check::contract {

/// The counterexample, if some check of the claim is false in a run and every assumption is true in
/// all. From an assumed state, `invariants` must be true there too.
std::optional<Counterexample> judge(Subject& subject, const Claim& claim, const Scenario& scenario,
                                    const Replay& replay, std::span<Held* const> assumptions,
                                    std::span<Held* const> invariants);

}  // namespace assay::check::contract
