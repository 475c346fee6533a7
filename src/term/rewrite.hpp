// Matches the rules against a term that is about to be built.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "term/pattern.hpp"
#include "term/store.hpp"

namespace assay::term {

/// Of two rules that match, the earlier is used.
std::span<const Rule> rules();

using Bindings = std::array<Term, hole_count>;

/// The term for `pattern`, with its holes filled.
Term instantiate(Store& store, const Pattern& pattern, const Bindings& bindings);
bool condition_holds(const Store& store, const Rule& rule, const Bindings& bindings);

struct Rewrite {
    size_t rule;  ///< An index into rules().
    Term result;
};

std::optional<Rewrite> rewrite(Store& store, Op op, const std::array<Term, 3>& operands);

}  // namespace assay::term
