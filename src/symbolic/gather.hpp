// Reading from a log of writes.
#pragma once

#include "symbolic/data.hpp"

namespace assay::symbolic {

/// Each appends the `size` bytes at an offset to `out`, as runs from `to` on, with gaps for zeros.
void gather(Reasoner& path, const Data& data, Term offset, int64_t size, int64_t to, Runs& out);
void gather(Reasoner& path, const Patch& top, const Layer* below, Place place, int64_t size,
            int64_t to, Runs& out);

/// The number that `size` bytes (at most 32) from `start` spell.
Term assemble(term::Store& store, std::span<const Run> runs, int64_t start, int64_t size);

/// The runs that share a byte with the range.
std::span<const Run> overlapping(std::span<const Run> runs, int64_t start, int64_t end);
/// The part of a run that is within the range.
Run clip(const Run& run, int64_t start, int64_t end);

}  // namespace assay::symbolic
