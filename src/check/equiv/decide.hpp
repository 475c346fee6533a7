#pragma once

#include "check/equiv/scenario.hpp"

namespace assay::check::equiv {

struct Decision {
    /// With the verdict and all that qualifies it.
    Result result;
    /// Whether it took a callee that re-enters to find the two alike.
    bool relies_on_reentry = false;
    std::optional<std::array<uint64_t, 2>> gas;
    std::optional<std::string> forge_test;
};

/// Fills in a result that says only what it is about.
Decision decide(const Match& match, const Door& door, Result result);

}  // namespace assay::check::equiv
