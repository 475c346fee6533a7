#pragma once

#include "evm/frame.hpp"

namespace assay::evm {

/// Runs the current frame from its start, or from the call that it waited on, until it exits.
/// Where the specification would fail within a basic block, this may fail on entering it, and for
/// another reason. Every such failure has the same effect.
Exit run_threaded(Frame& frame);

/// Sets `next_pc` in a frame that has waited on a call, so that it can go on step by step.
void leave_threaded(Frame& frame);

}  // namespace assay::evm
