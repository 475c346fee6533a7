#pragma once

#include <string>

#include "check/search/coverage.hpp"

namespace assay::report {

/// A tracefile with line counts, as genhtml and editors read it.
std::string to_lcov(const check::LineCounts& files);

}  // namespace assay::report
