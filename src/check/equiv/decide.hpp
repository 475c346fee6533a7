#pragma once

#include "check/equiv/scenario.hpp"

namespace assay::check::equiv {

struct Decision {
    /// With the verdict and all that qualifies it.
    Result result;
    /// Only of a result that is proved or bounded.
    Reentry reentry;
    std::optional<std::array<uint64_t, 2>> gas;
    std::optional<std::string> forge_test;
};

/// Fills in a result that says only what it is about.
Decision decide(const Match& match, const Door& door, Result result);

/// Whether the two are shown equivalent even where `msg.value` is more than the contract has.
bool agree_without_the_ether(const Match& match, const Door& door);

}  // namespace assay::check::equiv
