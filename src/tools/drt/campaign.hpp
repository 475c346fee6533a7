// Differential random testing: two programs get the same generated inputs, and must reply alike.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "tools/drt/choices.hpp"
#include "tools/drt/failure.hpp"
#include "tools/drt/pair.hpp"

namespace assay::drt {

struct Campaign {
    Commands commands;
    Generator generator;
    uint64_t seed = 1;
    uint64_t cases = 10'000;
    double shrink_seconds = 30;
    /// Called when a case has failed, before the slow work of shrinking it.
    std::function<void()> on_failure;
};

struct Outcome {
    /// How many cases agreed, up to the failure if there is one.
    uint64_t agreed = 0;
    std::optional<Failure> failure;
    /// Whether shrinking the failure came to its end.
    bool is_minimal = false;
};

/// Stops at the first failure. Throws InputError if a command cannot be run.
Outcome run(const Campaign& campaign);

}  // namespace assay::drt
