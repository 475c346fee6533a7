#pragma once

#include <optional>
#include <string>

namespace assay::check {

/// Bytes that change with the running program and its shared libraries. Nothing if the linker has
/// given the program no build id.
std::optional<std::string> build_id();

}  // namespace assay::check
