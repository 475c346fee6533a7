#pragma once

#include "check/machine/host.hpp"
#include "check/obligation.hpp"

namespace assay::check {

/// Changes the sender of a frame that is being entered, if a prank is waiting for it.
void apply_prank(Host& host, const FrameView& frame);
/// As a frame ends, puts back the origin and forgets a single prank.
void end_prank(Host& host, const FrameView& frame, const Invocation& call);
/// Comes at the end of a transaction.
void leave_pranks_over(Host& host);

}  // namespace assay::check
