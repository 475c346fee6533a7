// A door in outline: all its inputs at once, with no regard for what its arrays hold.
//
// Arrays of arrays have no one layout, so their door is given any bytes at all. What is read at a
// place that is not constant is any word, a write to such a place forgets all memory, and a hash of
// such bytes is any word. Every real run is still covered, and every loop is cheap to close.
#pragma once

#include <span>

#include "check/contract/subject.hpp"
#include "symbolic/domain.hpp"

namespace assay::check::contract {

/// What a claim is bounded by if it does not hold of an outline.
inline constexpr const char* items_beyond_outline = "items of each array";

inline bool is_outline(const Run& run) {
    return run.stop && run.stop->reason == items_beyond_outline;
}

/// Whether some array among them has items of any length.
bool has_nested_arrays(std::span<const project::AbiType> types);

void forget_memory(symbolic::Domain& domain);

/// Passes over the next instruction if it works on data at a place that is not constant.
bool skip_data_instruction(symbolic::Domain& domain);

/// Whether a term is made from a word that an outline has forgotten.
bool has_forgotten_word(const term::Store& store, Term term);

/// Claims know a write by the form of its slot, and a call by its selector. Says whether the
/// outline has left each as easy to know as it is in the detailed runs.
bool is_faithful(Subject& subject, std::span<const Run> outline, std::span<const Run> detailed);

}  // namespace assay::check::contract
