#pragma once

#include <chrono>
#include <cstdint>
#include <stop_token>

namespace assay::solve {

using Clock = std::chrono::steady_clock;

struct Externals;

/// When a query must give up.
struct Limits {
    Clock::time_point deadline = Clock::time_point::max();
    std::stop_token stop;
    uint64_t z3_bytes = uint64_t{512} << 20U;  ///< For all of the process's contexts together.
    bool cheap_only = false;                   ///< Give up rather than call Z3.
    const Externals* externals = nullptr;      ///< Who else gets the queries that reach Z3.

    [[nodiscard]] bool reached() const { return stop.stop_requested() || Clock::now() >= deadline; }
    /// Why, once they are reached.
    [[nodiscard]] const char* reason() const {
        return stop.stop_requested() ? "cancelled" : "the solver ran out of time";
    }
};

}  // namespace assay::solve
