#pragma once

#include <algorithm>

#include "symbolic/explorer.hpp"

namespace assay::symbolic {

/// Each takes about a hundred bytes, and an endless loop that counts makes one in every turn.
inline constexpr uint32_t most_constants = 1'800'000;

/// Constants are numbered as they are made, and the newest passes through the stack.
inline bool has_too_many_values(const term::Store& store, const Frame& frame) {
    const auto is_late = [](Term item) { return item.is_constant() && item.id > most_constants; };
    return store.size() > most_terms || std::ranges::any_of(frame.stack, is_late);
}

}  // namespace assay::symbolic
