#pragma once

#include <string>
#include <vector>

namespace assay::check {

/// Those of the built-in properties, in the order in which they are reported.
std::vector<std::string> property_ids();

}  // namespace assay::check
