// Where a proposal is carried out.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "check/audit/ballots.hpp"

namespace assay::check::properties {

class Executions {
public:
    explicit Executions(Survey& survey);

    /// The fields that say what a proposal is to do.
    std::vector<const Variable*> payload;
    std::vector<Door> doors;

    /// The moments at which the run, symbolic or concrete, does what was proposed.
    [[nodiscard]] std::vector<const Snapshot*> moments_in(const Run& run) const;

private:
    /// The calls and the writes by which a symbolic run does so.
    [[nodiscard]] std::set<const Event*> actions_in(const Run& run) const;
    [[nodiscard]] bool is_proposed(const Run& run, Term term) const;
    [[nodiscard]] bool marks_as_done(const Run& run) const;

    Survey& survey_;
    /// Those that do no more than note the outcome.
    std::vector<Door> markers_;
};

}  // namespace assay::check::properties
