#pragma once

#include <span>
#include <vector>

#include "term/store.hpp"

namespace assay::check::contract {

/// The same conditions, in which a field of one of several words is one of their fields. A packed
/// slot that may have been written reads so, and the solver is slow to take it apart.
std::vector<term::Term> unpacked(term::Store& store, std::span<const term::Term> conditions);

}  // namespace assay::check::contract
