#pragma once

#include <string>

#include "tools/simulate/simulate.hpp"
#include "tools/watch/watch.hpp"

namespace assay::report {

std::string to_text(const simulate::Simulation& simulation);
/// One JSON document, in ASCII.
std::string to_json(const simulate::Simulation& simulation);
/// The same, on one line.
std::string to_json(const watch::Alert& alert);

}  // namespace assay::report
