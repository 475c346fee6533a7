// Looks for a difference far into a loop, where a solver is too slow to go, by running the two on
// longer versions of a call that is known to succeed.
#pragma once

#include "check/equiv/scenario.hpp"

namespace assay::check::equiv {

class Fuzzer {
public:
    Fuzzer(const Match& match, Scenario seed);

    /// A scenario in which the two differ, if one is found in time.
    std::optional<Scenario> run(solve::Clock::time_point until);
    [[nodiscard]] uint64_t calls() const { return calls_; }

private:
    std::optional<Scenario> attempt(uint64_t seed, uint64_t length);

    const Match& match_;
    Scenario seed_;
    /// What the calldata is taken to hold.
    std::vector<project::AbiType> types_;
    std::vector<uint64_t> lengths_;
    uint64_t attempts_ = 0;
    uint64_t calls_ = 0;
};

}  // namespace assay::check::equiv
