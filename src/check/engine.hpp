// Decides obligations.
#pragma once

#include <memory>

#include "check/effort.hpp"
#include "check/obligation.hpp"
#include "check/search.hpp"

namespace assay::check {

/// The states that a start leads to. It never changes, so threads may share it.
class ExploredStart {
public:
    ExploredStart(std::shared_ptr<const Start> start, symbolic::FindLiterals literals,
                  const Effort& effort);

    /// Fills in the verdict on these calls after the start, and all that qualifies it.
    void decide(std::vector<Invocation> calls, const Effort& effort, Result& result) const;

private:
    std::shared_ptr<const Start> start_;
    symbolic::Theory theory_;
    std::vector<symbolic::State> states_;
    Findings findings_;
};

}  // namespace assay::check
