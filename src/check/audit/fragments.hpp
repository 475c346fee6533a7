// For an invariant of a contract whose functions have too many paths to follow to their ends.
//
// Such a function is cut into fragments at the places where its jumps land. A fragment begins as a
// call does, from any state that keeps the invariant, and with any stack and memory; it ends at the
// next cut as a call does. So the work grows with the code, and not with its paths.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "check/audit/survey.hpp"
#include "check/contract/monitor.hpp"

namespace assay::check::properties {

/// Null if each door was explored in full. There is no cut within a function that assigns to one of
/// the variables, since the invariant may be false there.
std::unique_ptr<contract::Monitor> cut_into_fragments(Survey& survey,
                                                      const std::vector<std::string>& variables);

}  // namespace assay::check::properties
