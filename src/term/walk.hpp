// Walks over terms. None recurses, so a term's depth does not matter.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "term/store.hpp"

namespace assay::term {

/// Every term under `roots` that is not a constant, once each, operands before their users.
std::vector<Term> subterms(const Store& store, std::span<const Term> roots);

using Substitution = std::unordered_map<Term, Term>;

/// Replaces each key of `replacements` (any term but a constant) at once, and rewrites.
std::vector<Term> substitute(Store& store, std::span<const Term> roots,
                             const Substitution& replacements);
Term substitute(Store& store, Term root, const Substitution& replacements);

/// The term as text for a message, cut off with "..." after about `limit` characters.
std::string to_string(const Store& store, Term term, size_t limit = 400);

}  // namespace assay::term
