// What the rest of a frame can come to, found by following its jumps and nothing else.
#pragma once

#include <optional>
#include <set>
#include <vector>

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

/// A place at which a frame can go on, and what is known of its stack there.
struct Landing {
    size_t pc = 0;
    std::vector<std::optional<symbolic::Term>> stack;
};

/// For a frame at the head of a loop that touches only its stack and memory: places of which it
/// must pass one unless it reverts, past all such loops and before anything else that it does.
/// Nothing if there is no such loop here, or if a jump cannot be followed.
std::optional<std::vector<Landing>> past_silent_loops(term::Store& store,
                                                      const symbolic::Frame& frame);

}  // namespace assay::check::contract
