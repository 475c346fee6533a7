// Covers the rest of a loop from the point at which unrolling gave up, with no help from clauses.
//
// One state stands for that point after any number of further turns: words of the stack move by
// constant strides or are arbitrary, and so is all else that a turn changes. What that is, is
// learnt: a turn that leaves the general state behind widens it, and the exploration starts again.
#pragma once

#include <optional>
#include <vector>

#include "check/contract/recorder.hpp"
#include "symbolic/explorer.hpp"

namespace assay::check::contract {

/// The reason of the Stop of a path that has come back to the general state.
inline constexpr const char* end_of_turn = "turn";

/// The ends of paths that cover all that can follow the paused state; nothing if none were found.
std::optional<std::vector<symbolic::Ending>> close_loop(Subject& subject, Recorder& recorder,
                                                        const symbolic::Settings& settings,
                                                        symbolic::State paused);

/// The same for a whole call, each of whose loops is closed after one turn.
std::optional<std::vector<symbolic::Ending>> close_call(Subject& subject, Recorder& recorder,
                                                        const symbolic::Settings& settings,
                                                        symbolic::State state,
                                                        const symbolic::Message& message);

}  // namespace assay::check::contract
