// For claims that read the shapes of terms, which a concrete run does not have.
#pragma once

#include <functional>

#include "check/audit/survey.hpp"

namespace assay::check::properties {

/// The symbolic run that took the same way as a concrete one, or null. Its loops are unrolled.
const Run* counterpart_of(Survey& survey, const Run& run);

using Judge = std::function<void(Scene&, Statement&)>;

/// The judge is shown only symbolic runs. For a concrete one it is shown the symbolic run that took
/// the same way, and its checks are then computed from what the EVM read and was told.
Judge through_counterparts(Survey& survey, Judge judge);

}  // namespace assay::check::properties
