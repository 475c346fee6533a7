// From the constructor's runs to the code that every later run has.
#pragma once

#include <span>

#include "check/contract/subject.hpp"

namespace assay::check::contract {

/// Gives the subject its code and its world. An immutable is a constant if every deployment gives
/// it that value, and otherwise a variable that has the value of some deployment.
void install_code(Subject& subject, std::span<const Run> deployments);

/// Leaves nothing of a deployment but its code, as behind a proxy.
void empty_deployment(Run& run);

}  // namespace assay::check::contract
