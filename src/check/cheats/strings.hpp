#pragma once

#include <string_view>

#include "project/abi.hpp"

namespace assay::check {

/// Reads a string, or a value of an elementary type, as Forge does. Throws InputError.
project::AbiValue parse_value(const project::AbiType& type, std::string_view text);

}  // namespace assay::check
