// Under Forge a broken assumption is a revert with certain data, which a caller may catch. The run
// is discarded only if its outermost call ends with that data.
#pragma once

#include "check/machine/host.hpp"

namespace assay::check {

inline constexpr const char* broken_assumption = "vm.assume cannot hold";

/// Makes that data the output of the current frame.
void set_rejection(Host& host);
/// Whether the current frame ends with it.
bool is_rejection(Host& host, Exit exit);

}  // namespace assay::check
