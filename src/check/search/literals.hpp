#pragma once

#include "project/project.hpp"
#include "symbolic/hashes.hpp"

namespace assay::check {

/// Reads the project's sources for what may explain its constants, when that is first asked for.
symbolic::FindLiterals literals_of(const project::Project& project);

}  // namespace assay::check
