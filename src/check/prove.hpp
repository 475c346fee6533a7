#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "check/effort.hpp"
#include "check/foundry/settings.hpp"
#include "check/result.hpp"
#include "project/project.hpp"
#include "project/tests.hpp"

namespace assay::check {

class Coverage;
class ForkedChain;
class ProofCache;

struct ProveOptions {
    project::TestFilter filter;
    Effort effort;
    unsigned jobs = 1;
    Settings settings;
    /// Where to count the instructions that run, if anywhere.
    Coverage* coverage = nullptr;
    /// The chain that tests start from, if any. Clauses hold on every chain, and do not use it.
    ForkedChain* chain = nullptr;
    /// Called as each test begins, and never during another call of this or of `on_result`.
    std::function<void(const project::Test&)> on_start;
    /// Where to leave what the solver cannot decide, as Lean theorems, and to find their proofs.
    /// Checking a proof runs its code.
    std::optional<std::filesystem::path> lean_folder{};
    /// Whether to say what the proof of each clause needs.
    bool explains = false;
    /// The same project without the optimiser and via-IR, for clauses whose places they erase. It
    /// is called at most once. Without it, such clauses are `unknown`.
    std::function<project::Project()> load_unoptimised{};
    /// Where proofs are found and kept, if anywhere.
    ProofCache* cache = nullptr;
};

/// Called with each result as it finishes: from any thread, but never from two at once. It may
/// add to the result.
using OnResult = std::function<void(Result&)>;

/// It names the test, and says nothing of it yet.
Result undecided_result(const project::Project& project, const project::Test& test);

/// Decides the tests and clauses that the filter selects, and returns their results in the
/// project's order.
std::vector<Result> prove(const project::Project& project, const ProveOptions& options,
                          const OnResult& on_result);

}  // namespace assay::check
