#pragma once

#include <span>

#include "check/contract/subject.hpp"

namespace assay::check::contract {

/// From a model of the conditions, finds one with real hashes, with as many of the preferences as
/// it can cheaply keep, and with short addresses and round numbers. Null if there is none.
solve::Witness tidy(Subject& subject, std::vector<Term> conditions,
                    std::span<const Term> preferences, solve::Witness model);

}  // namespace assay::check::contract
