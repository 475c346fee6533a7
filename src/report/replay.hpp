#pragma once

#include <string>

#include "chain/replay/result.hpp"

namespace assay::report {

/// Each block that failed and why, then what was checked and how fast.
std::string replay_text(const chain::ReplayResult& result, bool colour);

std::string to_json(const chain::ReplayResult& result);

}  // namespace assay::report
