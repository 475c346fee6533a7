// Replays and test vectors as JSON. Each function gives one document, in ASCII.
#pragma once

#include <span>
#include <string>

#include "chain/conformance/result.hpp"
#include "chain/replay/result.hpp"

namespace assay::report {

std::string to_json(const chain::ReplayResult& result);

/// An array like the one that geth's `evm statetest` prints.
std::string to_json(std::span<const chain::CaseResult> cases);

}  // namespace assay::report
