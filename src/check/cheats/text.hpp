#pragma once

#include <string>

#include "check/machine/host.hpp"

namespace assay::check {

/// What the current frame, a call of `console`, prints. It never forks.
std::string console_line(Host& host);

}  // namespace assay::check
