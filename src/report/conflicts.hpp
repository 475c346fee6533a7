#pragma once

#include <string>

#include "chain/replay/result.hpp"

namespace assay::report {

// The block must have its conflicts.
std::string conflicts_json(const chain::BlockResult& block);
/// For Graphviz. Transactions with no edge are left out, unless they are the critical path.
std::string conflicts_dot(const chain::BlockResult& block);

}  // namespace assay::report
