#pragma once

#include <expected>
#include <optional>
#include <string>

#include "check/confirm/replay.hpp"
#include "check/obligation.hpp"
#include "check/result.hpp"
#include "symbolic/state.hpp"

namespace assay::check {

/// The values of a path's inputs under a model. Nothing if one is too large.
std::optional<std::vector<Given>> givens_in(term::Store& store, const term::Model& model,
                                            const symbolic::State& state, uint64_t most_bytes);

/// Turns a witnessed path that fails at `step` into a run of the concrete EVM. Gives nothing if
/// real hashes and signatures rule the path out, and the reason if it could not be confirmed.
std::expected<std::optional<Counterexample>, std::string> confirm(symbolic::Theory& theory,
                                                                  const Obligation& obligation,
                                                                  size_t step,
                                                                  const symbolic::State& state,
                                                                  const solve::Limits& limits);

}  // namespace assay::check
