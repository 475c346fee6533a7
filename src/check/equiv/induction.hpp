// Follows every path of a pair with no bound on its loops. It explores more states than can occur,
// so it shows that the two agree, or else it shows nothing.
//
// A loop that only counts and fills memory is replaced, by itself, with what it comes to. Two other
// loops are taken in lock step: their heads give way to a general pair, from which every path must
// leave, or come back to both heads as a case of the same.
#pragma once

#include "check/equiv/stepper.hpp"

namespace assay::check::equiv {

/// Says whether a pair that is over is as it should be.
using Accept = std::function<bool(Stepper&, Pair&)>;

/// Whether every pair that the starts lead to is accepted. `paused` shows where loops are.
bool prove_by_induction(Inputs& inputs, const solve::Limits& limits, std::span<const Pair> starts,
                        std::span<const Pair> paused, const Accept& accept,
                        const std::function<Kept(Pair&)>& find_kept = {});

}  // namespace assay::check::equiv
