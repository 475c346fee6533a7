#pragma once

#include "check/equiv/stepper.hpp"

namespace assay::check::equiv {

/// For a pair at a call that both sides make alike: slots that they have used, and that no callee
/// can change by re-entering.
Kept find_kept(Inputs& inputs, Pair& pair, const solve::Limits& limits);

}  // namespace assay::check::equiv
