// How many votes a proposal needs, and which of its tallies count.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/audit/ballots.hpp"

namespace assay::check::properties {

/// `getPastTotalSupply`
inline constexpr project::Selector past_supply = 0x8e539e8c;

struct Threshold {
    Variable quorum;
    /// Those that the code compares with it, or else those in favour.
    std::vector<Variable> tallies{};
    bool is_compared = false;
    /// They are compared one by one, so that their sum may be more than counts.
    bool is_in_doubt = false;
    /// If the quorum is a fraction: 100 for a percentage, and what it is a part of.
    std::optional<Term> denominator{};
    std::optional<Variable> whole{};
    /// In place of `whole`: the time for which a token is asked for its supply.
    const Variable* snapshot = nullptr;
    /// If the quorum is a proposal's own, the setting from which it comes.
    const Variable* setting = nullptr;

    [[nodiscard]] bool is_known() const { return !denominator || whole || snapshot != nullptr; }
    [[nodiscard]] std::string text() const;
};

std::optional<Threshold> threshold_of(Survey& survey);

}  // namespace assay::check::properties
