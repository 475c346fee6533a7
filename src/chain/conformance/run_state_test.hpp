#pragma once

#include <optional>
#include <string>

#include "chain/conformance/result.hpp"
#include "chain/conformance/state_test.hpp"
#include "chain/conformance/vectors.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Runs a case, whose fork is known, on a copy of the test's `pre`. Returns why its transaction was
/// rejected, if it was.
std::optional<std::string> execute_case(evm::Evm& evm, evm::State& state, const StateTest& test,
                                        const StateCase& state_case);

/// Compares what `execute_case` left with what the case expects.
CaseResult judge_case(const evm::Evm& evm, const evm::State& state, const StateCase& state_case,
                      const std::optional<std::string>& rejection);

/// A TestRunner.
void run_state_test(evm::Evm& evm, const JsonMember& member, const VectorOptions& options,
                    const CaseSink& sink);

}  // namespace assay::chain
