// The functions of other contracts that the source calls, as their interfaces declare them.
#pragma once

#include <vector>

#include "check/audit/survey.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {

/// Each place that names one, in the contract's code and in the library functions that it reaches.
/// None without source.
std::vector<const project::Node*> callees_named(const Survey& survey);

/// Of the definition of a public or external function.
project::Selector declared_selector(const project::Node& function);

}  // namespace assay::check::properties
