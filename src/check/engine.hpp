// Decides obligations.
#pragma once

#include <memory>

#include "check/effort.hpp"
#include "check/obligation.hpp"
#include "check/search/search.hpp"

namespace assay::check {

solve::Limits limits_from_now(const Effort& effort);

/// Fills in the verdict that the findings amount to, and all that qualifies it.
void report_findings(Findings findings, Result& result);

/// The states that a start leads to. It never changes, so threads may share it.
class ExploredStart {
public:
    ExploredStart(std::shared_ptr<const Start> start, symbolic::FindLiterals literals,
                  const Effort& effort);

    /// Fills in the verdict on these calls after the start, and all that qualifies it.
    void decide(std::vector<Invocation> calls, const Effort& effort, Result& result) const;

    [[nodiscard]] const std::shared_ptr<const Start>& start() const { return start_; }
    [[nodiscard]] const symbolic::Theory& theory() const { return theory_; }
    [[nodiscard]] std::span<const symbolic::State> states() const { return states_; }
    [[nodiscard]] const Findings& findings() const { return findings_; }

private:
    std::shared_ptr<const Start> start_;
    symbolic::Theory theory_;
    std::vector<symbolic::State> states_;
    Findings findings_;
};

}  // namespace assay::check
