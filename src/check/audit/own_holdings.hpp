// For a contract that keeps its voters' holdings itself: a ghost remembers one voter's as one
// proposal opens.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

class OwnHoldings {
public:
    OwnHoldings(Survey& survey, const Variable& holdings);
    OwnHoldings(const OwnHoldings&) = delete;
    OwnHoldings& operator=(const OwnHoldings&) = delete;

    [[nodiscard]] Term id() const { return id_; }
    [[nodiscard]] bool has_openings() const { return !openings_.empty() || current_.has_value(); }

    void judge(Scene& scene, Statement& statement, bool only_from_nothing) const;

    /// Whatever a vote would weigh is, at all times, what was held.
    [[nodiscard]] std::vector<Claim> hints() const;

private:
    /// How the mappings that a condition reads may be bounded by the counters that it reads.
    [[nodiscard]] std::vector<Claim> hints_on_counters(Term condition) const;
    /// Those on the state, but for what the vote itself changes.
    [[nodiscard]] Term lasting_conditions(const Run& run, const term::Substitution& rigid,
                                          bool with_time) const;
    Term opens_it(Scene& scene, const contract::Segment& segment) const;

    Survey& survey_;
    term::Store& store_;
    Term voter_;
    Term id_;
    std::vector<std::pair<Door, const Variable*>> openings_;
    /// Where a proposal is no more than the present value of a counter.
    std::optional<Term> current_;
    contract::Ghost held_;
};

}  // namespace assay::check::properties
