#pragma once

#include "check/fuzz/trial.hpp"

namespace assay::check {

/// A trial that also fails, with as few moves and as small values as a short search finds.
Trial shrink(TrialRun& run, Trial trial, const solve::Limits& limits);

}  // namespace assay::check
