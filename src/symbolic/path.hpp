#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "symbolic/theory.hpp"

namespace assay::symbolic {

struct Waiting;

/// The conditions under which an input takes one route through the code.
struct Path {
    enum class Standing : uint8_t {
        unchecked,  ///< The witness is only a hint. Most such paths revert before that matters.
        witnessed,  ///< The witness satisfies the conditions.
        undecided,  ///< The solver gave up, so the path is explored as if it could be taken.
    };

    /// Kept only to explain why no run reaches the end.
    struct Assumption {
        Term condition;
        std::shared_ptr<const Waiting> caller;

        friend bool operator==(const Assumption&, const Assumption&) = default;
    };

    /// Each is 0 or 1, and none is a conjunction.
    std::vector<Term> conditions;
    /// What the solver has shown to follow from them.
    std::vector<Term> consequences;
    /// The conditions that cheatcodes asked for. If the last one ended the path, it is not among
    /// the conditions.
    std::vector<Assumption> assumptions;
    solve::Witness witness;
    Standing standing = Standing::unchecked;

    void add(term::Store& store, Term condition);
    /// 0 or 1 if the condition or its negation is listed, and otherwise the condition.
    [[nodiscard]] Term recall(term::Store& store, Term condition) const;
    /// Asks whether the path can be taken, and keeps the answer.
    solve::Answer check(Theory& theory, const solve::Limits& limits);
};

/// The same limits, but for no longer than `budget` from now.
solve::Limits within(solve::Limits limits, solve::Clock::duration budget);

}  // namespace assay::symbolic
