// The fuzzer by itself, with no solver beside it.
#pragma once

#include <span>
#include <vector>

#include "check/prove.hpp"

namespace assay::check {

/// One result for each test: `refuted`, or else `unknown`, since runs that pass show nothing. It
/// has a `reason` only if the test could not be fuzzed.
std::vector<Result> fuzz_tests(const project::Project& project,
                               std::span<const project::Test> tests, const ProveOptions& options);

}  // namespace assay::check
