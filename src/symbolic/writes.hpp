// What has been written since an earlier state. Whatever generalises a loop asks this of a turn.
#pragma once

#include <vector>

#include "symbolic/state.hpp"

namespace assay::symbolic {

/// Where Solidity's allocations begin.
inline constexpr unsigned start_of_heap = 0x80;

/// Bytes of memory.
struct Range {
    Term start;
    Term size;

    friend bool operator==(const Range&, const Range&) = default;
};

/// The condition that `inner` is empty or inside `outer`. Neither end may wrap.
Term lies_within(term::Store& store, const Range& inner, const Range& outer);

/// What has been written to a buffer since it was sealed over this layer.
std::vector<Range> written_since(term::Store& store, const Buffer& memory, const Layer* sealed);

/// The keys that have been written on the way from one log to the other.
std::vector<Term> keys_written(const Entries& before, const Entries& after);

}  // namespace assay::symbolic
