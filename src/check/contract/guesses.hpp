// Guesses at what else is true of every reachable state. Nothing rests on one until it is proved.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check/contract/runs.hpp"

namespace assay::check::contract {

struct Guess {
    /// A keyed guess is claimed for every key.
    std::function<Term(Scene&, const Snapshot&, Term key)> at;
    bool is_keyed = false;
    /// The slots or patterns that it reads. Nothing if it is about more of the state than storage.
    std::optional<std::vector<Term>> slots;
};

/// A contract gets so many, and more only if it has much in storage.
inline constexpr size_t usual_guesses = 400;

/// Relations among the parts of the state that runs use together, and the conditions under which
/// runs change them.
std::vector<Guess> guess_invariants(Runs& runs);

/// Whether a term is about the start, immutables, rigid variables and `key` alone.
bool is_about_state(Subject& subject, Term term, Term key = term::zero);

}  // namespace assay::check::contract
