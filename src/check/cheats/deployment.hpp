// `vm.deployCode`. Its frame runs a little code that creates, as its caller's account.
#pragma once

#include "check/machine/host.hpp"

namespace assay::check {

/// Holds that code while the frame is open.
inline constexpr Word deployer_address = 0x6465706c6f79436f6465_w;

/// For that frame, as it ends.
void end_deployment(Host& host, const FrameView& frame);

}  // namespace assay::check
