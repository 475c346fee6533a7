// Guesses at what else is true of every reachable state. Nothing rests on one until it is proved.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "check/contract/runs.hpp"

namespace assay::check::contract {

struct Guess {
    /// A keyed guess is claimed for every key.
    std::function<Term(Scene&, const Snapshot&, Term key)> at;
    bool is_keyed = false;
};

/// Relations among the parts of the state that runs use together, and the conditions under which
/// runs change them.
std::vector<Guess> guess_invariants(Runs& runs);

/// Whether a term is about the start, immutables, rigid variables and `key` alone.
bool is_about_state(Subject& subject, Term term, Term key = term::zero);

}  // namespace assay::check::contract
