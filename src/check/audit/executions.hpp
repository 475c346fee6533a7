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

    struct Deed {
        Term id;
        /// The proposal must have its votes at one of these.
        std::vector<const Snapshot*> moments;
    };
    /// The proposals that the run, symbolic or concrete, carries out.
    [[nodiscard]] std::vector<Deed> deeds_in(const Run& run) const;

private:
    /// The places, among the run's events, of those that may do what was proposed.
    [[nodiscard]] std::vector<size_t> places_in(const Run& run) const;
    /// The calls and the writes by which a symbolic run does so.
    [[nodiscard]] std::set<const Event*> actions_in(const Run& run) const;
    /// Whether the run neither marks the proposal nor reads what it is to do.
    [[nodiscard]] bool is_only_looked_at(const Run& run, Term id) const;
    [[nodiscard]] bool is_proposed(const Run& run, Term term) const;
    [[nodiscard]] bool marks_as_done(const Run& run) const;

    Survey& survey_;
    /// Those that do no more than note the outcome.
    std::vector<Door> markers_;
    /// The calls that act. They do so on the contract itself and on a precompile too.
    std::vector<std::pair<Door, size_t>> sites_;
};

}  // namespace assay::check::properties
