// Quotas and grants, against which an account mints for nothing. They are good for nothing else.
#pragma once

#include <vector>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

/// Numbers by account, which `totalSupply()` may rise by.
std::vector<Variable> quotas_of(Survey& survey);

}  // namespace assay::check::properties
