// The functions that do a constructor's work, and whether that work has been done.
#pragma once

#include <string>
#include <vector>

#include "check/audit/property.hpp"

namespace assay::check::properties {

const std::vector<Door>& initialisers_of(Survey& survey);

/// Whether an initialiser has run before this run, or the constructor has set what one sets.
Term is_initialised(Survey& survey, Scene& scene);
/// That once it is, each way through an initialiser is barred.
std::vector<Claim> initialisation_hints(Survey& survey);

/// Whether the run is the first initialisation behind a proxy, which its deployer makes.
Term stands_for_constructor(Survey& survey, Scene& scene);
/// What a proof that excuses such a run rests on.
std::vector<std::string> proxy_assumptions(Survey& survey);

}  // namespace assay::check::properties
