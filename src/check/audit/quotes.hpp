// The answers of price feeds: Chainlink's, and any whose interface names a price and its time.
#pragma once

#include <optional>
#include <vector>

#include "check/audit/survey.hpp"

namespace assay::check::properties {

struct Quote {
    Term feed;
    /// When the limits are read.
    const Snapshot* moment = nullptr;
    Term answer;
    /// `latestAnswer` gives none, unless the same feed is asked for its time too.
    std::optional<Term> updated_at;
    bool is_signed = true;

    [[nodiscard]] Term is_positive(term::Store& store) const {
        return is_signed ? store.slt(term::zero, answer) : store.truth(answer);
    }
};

std::vector<Quote> quotes_in(Survey& survey, Scene& scene);

}  // namespace assay::check::properties
