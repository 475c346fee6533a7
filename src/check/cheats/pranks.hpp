#pragma once

#include "check/machine/host.hpp"

namespace assay::check {

/// Changes the sender of a frame that is being entered, if a prank is waiting for it.
void apply_prank(Host& host, const FrameView& frame);
/// Undoes a prank's change of origin as its frame ends.
void restore_origin(Host& host, const FrameView& frame);
/// Comes at the end of a transaction.
void leave_pranks_over(Host& host);

}  // namespace assay::check
