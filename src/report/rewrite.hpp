#pragma once

#include <span>
#include <string>

#include "tools/rewrite/rewrite.hpp"

namespace assay::report {

// Whole lines, for a terminal.
std::string describe_attempt(unsigned number, const rewrite::Attempt& attempt);
std::string describe_outcome(const rewrite::Outcome& outcome);

/// One JSON document, in ASCII. Its results are those of the last attempt.
std::string to_json(const rewrite::Outcome& outcome, const std::string& diff,
                    std::span<const std::string> warnings);

}  // namespace assay::report
