// Which doors of a contract can lead to a piece of its source.
#pragma once

#include <functional>

#include "check/contract/run.hpp"
#include "project/project.hpp"
#include "project/syntax.hpp"

namespace assay::check::inner {

/// The functions and modifiers that a door may run without making a call.
std::vector<const project::Node*> code_behind(const project::Project& project,
                                              const project::Contract& contract,
                                              const contract::Door& door);

/// Those that name the function or modifier, and those that make any call, since it may come back.
std::function<bool(const contract::Door&)> doors_to(const project::Project& project,
                                                    const project::Contract& contract,
                                                    const project::Node& code);

/// All but the passing of time.
std::vector<contract::Door> all_doors(const project::Contract& contract);

}  // namespace assay::check::inner
