#pragma once

#include <string>

#include "project/project.hpp"
#include "symbolic/state.hpp"

namespace assay::check {

/// Why a message failed, in words that are the same for all reverts of one kind.
std::string describe_revert(term::Store& store, const project::Project& project,
                            const symbolic::State& state);

}  // namespace assay::check
