// Which runs can bear on a condition, so that the search tries no others.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "check/contract/runs.hpp"

namespace assay::check::contract {

/// The parts of the state that some terms read.
class Needs {
public:
    explicit Needs(Runs& runs) : runs_(&runs) {}

    /// The terms are those of this run.
    void add(const Run& run, std::span<const Term> terms);
    /// What decides whether a run is taken, and what it leaves.
    void add(const Run& run);
    [[nodiscard]] bool is_served_by(const Run& run) const;

private:
    Runs* runs_;
    std::vector<Change> parts_;
    std::set<const Ghost*> ghosts_;
    std::set<const Run*> added_;
    bool has_ether_ = false;
};

}  // namespace assay::check::contract
