#pragma once

#include <expected>
#include <optional>
#include <string>

#include "check/obligation.hpp"
#include "check/result.hpp"
#include "symbolic/state.hpp"

namespace assay::check {

/// Turns a witnessed path that fails at `step` into a run of the concrete EVM. Gives nothing if
/// real hashes and signatures rule the path out, and the reason if it could not be confirmed.
std::expected<std::optional<Counterexample>, std::string> confirm(symbolic::Theory& theory,
                                                                  const Obligation& obligation,
                                                                  size_t step,
                                                                  const symbolic::State& state,
                                                                  const solve::Limits& limits);

}  // namespace assay::check
