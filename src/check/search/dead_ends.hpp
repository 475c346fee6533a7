// Says why no run reaches the end of a call.
#pragma once

#include <span>
#include <string>

#include "check/locator.hpp"
#include "symbolic/explorer.hpp"

namespace assay::check {

/// " at src/Vault.sol:12", or nothing. A frame with no code, a cheatcode's, is placed at its call.
std::string place_of(const term::Store& store, Locator& locator, const symbolic::Machine& machine);

/// ": " and what stops these paths, or nothing: the assumptions that clash, and the reverts.
std::string explain_dead_ends(symbolic::Theory& theory, const project::Project& project,
                              Locator& locator, std::span<symbolic::Ending> endings,
                              const solve::Limits& limits);

}  // namespace assay::check
