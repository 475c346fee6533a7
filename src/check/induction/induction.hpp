// Proves that a system's claim holds after any number of moves: it holds at the start, and no move
// breaks it or fails. A step that fails may start from a state that nothing reaches, so it is no
// counterexample.
#pragma once

#include <expected>
#include <string>

#include "check/induction/houdini.hpp"
#include "check/sequence/system.hpp"

namespace assay::check {

class Induction {
public:
    /// Nothing, or else why there is no proof.
    using Attempt = std::expected<void, std::string>;

    Induction(Runner& runner, const System& system, symbolic::State start);

    /// Assumes nothing but the claim. Both of these keep to the runner's limits.
    Attempt prove_alone();
    /// Proves the other claims and guessed ones along with it, as far as they can be.
    Attempt prove_with_help();

private:
    template <class Prove>
    Attempt attempt(const Prove& prove);
    Attempt prepare();
    Attempt find_transitions();
    /// The condition on the abstract state under which a claim runs to its end and holds.
    std::expected<Term, std::string> condition_of(const Invocation& claim);

    Runner& runner_;
    const System& system_;
    Term any_key_;
    symbolic::State start_;
    std::optional<Abstraction> abstraction_;
    Transitions transitions_;
    std::optional<Term> goal_;
};

}  // namespace assay::check
