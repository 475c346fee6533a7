#pragma once

#include <span>
#include <string>

#include "check/result.hpp"

namespace assay::report {

/// A refuted claim is a failure, and any other that does not pass is an error.
std::string to_junit(std::span<const check::Result> results, double seconds);

}  // namespace assay::report
