// `vm.record` and `vm.accesses`, on which forge-std's `stdstore` and its `deal` of tokens stand.
#pragma once

#include "check/machine/host.hpp"

namespace assay::check {

/// For a slot of the current frame. Only needed while the state `watches_slots`.
void watch_slot(Host& host, Term key, bool writes);

/// Comes as a call is entered. forge-std reads a recording once and never stops it, and while it
/// runs no paths can merge; so one that has been read ends here, and cannot be read again.
void end_read_recording(Host& host);

}  // namespace assay::check
