// Uses each condition of a query to rewrite the others.
#pragma once

#include <span>
#include <vector>

#include "term/store.hpp"

namespace assay::solve {

/// Booleans that together say what `conditions` say, with conjunctions taken apart, sorted and
/// without repeats. If one of them is false, it comes first.
std::vector<term::Term> conjuncts(term::Store& store, std::span<const term::Term> conditions);

/// Equivalent conjuncts, in which known Booleans are constants and equal terms are one term.
std::vector<term::Term> simplify(term::Store& store, std::vector<term::Term> conditions);

inline bool is_false(std::span<const term::Term> conjuncts) {
    return !conjuncts.empty() && conjuncts.front() == term::zero;
}

}  // namespace assay::solve
