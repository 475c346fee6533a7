#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chain/conformance/result.hpp"
#include "chain/conformance/state_test.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Runs a case, whose fork is known, on a copy of the test's `pre`. Returns why its transaction was
/// rejected, if it was.
std::optional<std::string> execute_case(evm::Evm& evm, evm::State& state, const StateTest& test,
                                        const StateCase& state_case);

/// Compares what `execute_case` left with what the case expects.
CaseResult judge_case(const evm::Evm& evm, const evm::State& state, const StateCase& state_case,
                      const std::optional<std::string>& rejection);

struct VectorOptions {
    /// Only the cases of this fork.
    std::optional<std::string> fork;
    unsigned jobs = 1;
    /// Called as each file ends, by one thread at a time.
    std::function<void()> on_file;
};

/// Runs files side by side, and gives the results in their order. Throws InputError.
std::vector<CaseResult> run_state_tests(std::span<const std::filesystem::path> files,
                                        const VectorOptions& options);

}  // namespace assay::chain
