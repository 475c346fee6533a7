// What `assay evm` prints, in the formats of geth's `evm`. All of it is ASCII.
#pragma once

#include <span>
#include <string>

#include "chain/conformance/result.hpp"
#include "chain/transition/transition.hpp"

namespace assay::report {

/// An array with one case to a line.
std::string to_json(std::span<const chain::CaseResult> cases);

/// The form of `--dump`, with the roots and hashes.
std::string dump_json(const evm::State& state);

// The outputs of a state transition.
std::string alloc_json(const evm::State& state);
std::string result_json(const chain::Transition& transition);
std::string body_json(const chain::Transition& transition);
std::string opcode_counts_json(const chain::Transition& transition);

}  // namespace assay::report
