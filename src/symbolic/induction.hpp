// Proves a message safe with no bound on its loops, or on the lengths that it hashes. It explores
// more states than can occur, so it shows that nothing fails, or else it shows nothing.
//
// At the head of a loop, the state gives way to a general one, under an invariant that holds on
// entry. Each path from there must end well, or come back to the head as a case of the same.
#pragma once

#include <span>

#include "symbolic/domain.hpp"

namespace assay::symbolic {

struct Induction {
    enum class Outcome : uint8_t { safe, not_shown, out_of_time };

    Outcome outcome = Outcome::not_shown;
    /// With `safe`: false if no run succeeds either.
    bool may_succeed = false;
    /// Whether some input lets a loop's counter run for too long to unroll. Only a hint.
    bool has_endless_loop = false;
};

/// The starts are between transactions. To be safe is to end in no Stop but `discarded`.
Induction prove_by_induction(Theory& theory, Settings settings, Interceptor* interceptor,
                             std::span<const State> starts, const Message& message);

}  // namespace assay::symbolic
