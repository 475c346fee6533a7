// What the rest of a frame can come to, found by following its jumps and nothing else.
#pragma once

#include <optional>
#include <set>

#include "symbolic/state.hpp"

namespace assay::check::contract {

struct Remainder {
    /// Whether it may get to a failed `assert`.
    bool may_assert = false;
    bool may_call = false;
};

/// Nothing unless the frame is sure to write nothing, log nothing, make only static calls, and
/// pass none of the watched instructions.
std::optional<Remainder> harmless_remainder(const term::Store& store, const symbolic::Frame& frame,
                                            const std::set<size_t>& watched);

}  // namespace assay::check::contract
