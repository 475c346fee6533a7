// A replay as one JSON document, in ASCII.
#pragma once

#include <string>

#include "chain/replay/result.hpp"

namespace assay::report {

std::string to_json(const chain::ReplayResult& result);

}  // namespace assay::report
