// Runs one call from one state along all its paths.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/effort.hpp"
#include "check/obligation.hpp"
#include "symbolic/explorer.hpp"

namespace assay::check {

/// Paths that revert or break an assumption are left out. The others may be infeasible.
struct Outcomes {
    std::vector<symbolic::State> successes;
    /// The paths that fail, or that could not be followed to their end.
    std::vector<symbolic::Ending> stops;
    /// Why the lists are not whole, if so.
    std::optional<std::string> failure;
};

/// The reason of the stop of a path that is still in a loop.
inline constexpr const char* loop_turns_reason = "loop turns";

class Runner {
public:
    Runner(symbolic::Theory& terms, std::shared_ptr<const Start> shared_start, const Effort& chosen)
        : theory(terms),
          start(std::move(shared_start)),
          effort(chosen),
          first_own_term(terms.store.size()) {}

    /// Unless the user says otherwise, a loop is cut once it has been left on `most_exits` turns.
    Outcomes run(const Invocation& call, symbolic::State state, uint32_t most_exits);
    [[nodiscard]] symbolic::Settings settings() const;

    symbolic::Theory& theory;
    const std::shared_ptr<const Start> start;
    const Effort& effort;
    /// The terms before this one were made for the start.
    const size_t first_own_term;
    solve::Limits limits;
    /// What the runs so far have relied on, beyond the assumptions of every proof.
    std::set<std::string> assumptions;

private:
    void take(symbolic::Ending ending, Outcomes& outcomes);
};

}  // namespace assay::check
