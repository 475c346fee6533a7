#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>

namespace assay::solve {
struct Externals;
}

namespace assay::check {

/// How hard the engine tries. A bound that is absent takes its default, and is not the user's.
struct Effort {
    /// For each result.
    double timeout_seconds = 60;
    std::optional<unsigned> loop_turns;
    /// The most bytes where each length needs a path of its own, as in a hashed string.
    std::optional<unsigned> length;
    /// The most calls before an invariant that has no proof.
    std::optional<unsigned> invariant_depth;
    /// How many calls the fuzzer makes for a result that the solver leaves open.
    std::optional<unsigned> fuzz_calls;
    std::optional<unsigned> seed;
    const solve::Externals* externals = nullptr;
    /// For one question to the solver.
    std::optional<double> query_seconds;
    // For each call. By default there is no limit.
    std::optional<unsigned> paths;
    std::optional<unsigned> instructions;
    /// Whether a contract starts from empty storage, as behind a proxy, whatever its constructor
    /// did.
    bool starts_empty = false;
    /// Ends all work early.
    std::stop_token stop;
};

/// Stands for no limit, and keeps a deadline within what a clock can hold.
inline constexpr double longest_timeout = 1e9;
inline constexpr unsigned default_loop_turns = 256;
inline constexpr unsigned default_length = 128;

}  // namespace assay::check
