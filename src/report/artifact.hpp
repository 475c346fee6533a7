#pragma once

#include <string>

#include "project/project.hpp"

namespace assay::report {

/// A contract's ABI and code, under the names that Forge gives them, with `proof`: the JSON
/// document of its results.
std::string to_artifact(const project::Project& project, const project::Contract& contract,
                        const std::string& proof);

/// Whether `to_artifact` wrote this.
bool is_artifact(const std::string& text);

}  // namespace assay::report
