// Amounts that are owed until a flag beside them says otherwise, such as the pay for an open job.
#pragma once

#include <deque>

#include "check/audit/property.hpp"
#include "check/audit/variables.hpp"

namespace assay::check::properties {

/// The sum of such amounts, which a ghost keeps by following each write.
class Pot {
public:
    /// `owed` is a formula in the amount's key, and in the variables that are its `parts`.
    Pot(Survey& survey, std::vector<const Variable*> parts, Term owed);
    Pot(const Pot&) = delete;
    Pot& operator=(const Pot&) = delete;

    [[nodiscard]] const Variable& amount() const { return *parts_.front(); }
    [[nodiscard]] Term sum(Scene& scene, const Snapshot& moment) const {
        return scene.ghost(moment, sum_);
    }
    /// That `sum` is the true sum. An invariant about it must include this.
    [[nodiscard]] Term is_exact(Scene& scene, const Snapshot& moment) const;

private:
    [[nodiscard]] Wide sum_after(Scene& scene, const contract::Segment& segment) const;
    [[nodiscard]] bool has_stray_write(Scene& scene) const;

    Survey& survey_;
    std::vector<const Variable*> parts_;
    Term key_;
    Term owed_;
    contract::Ghost sum_;
    contract::Ghost is_lost_;
};

const std::deque<Pot>& pots_of(Survey& survey);
/// That a variable which moves by the amounts is their sum.
std::vector<Claim> pot_hints(Survey& survey);

}  // namespace assay::check::properties
