#pragma once

#include <string>

#include "tools/drt/choices.hpp"
#include "tools/drt/json.hpp"

namespace assay::drt {

/// Makes values that a JSON Schema allows. Throws InputError, which starts with `name`, for a
/// schema that is malformed, allows nothing, or has a constraint that could not be kept.
Generator generator_of(const Json& schema, const std::string& name);

}  // namespace assay::drt
