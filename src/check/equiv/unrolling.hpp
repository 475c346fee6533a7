// Follows every path of a pair, depth first, in rounds. Each round allows one more turn of a loop.
#pragma once

#include "check/equiv/stepper.hpp"

namespace assay::check::equiv {

class Unrolling {
public:
    Unrolling(Inputs& inputs, Callees callees, const solve::Limits& limits,
              std::vector<Pair> starts);

    /// The next pair that is over. Nothing once the round is, or the time has come. Throws
    /// OutOfTime.
    std::optional<Pair> next(solve::Clock::time_point until);

    [[nodiscard]] bool is_round_over() const { return open_.empty(); }
    [[nodiscard]] bool is_finished() const { return open_.empty() && paused_.empty(); }
    [[nodiscard]] std::span<const Pair> paused() const { return paused_; }
    /// From 1. Once it is over, every path with no more turns of any loop has ended.
    [[nodiscard]] unsigned round() const { return round_; }
    /// Drops all but `most` of the paths that have paused, which only a search may do.
    void start_next_round(size_t most = SIZE_MAX);

    Stepper stepper;

private:
    std::vector<Pair> open_;
    std::vector<Pair> paused_;
    unsigned round_ = 1;
    bool merges_ = false;
};

}  // namespace assay::check::equiv
