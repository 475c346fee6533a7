#pragma once

#include <functional>
#include <vector>

#include "check/effort.hpp"
#include "check/result.hpp"
#include "project/project.hpp"
#include "project/tests.hpp"

namespace assay::check {

struct ProveOptions {
    project::TestFilter filter;
    Effort effort;
    unsigned jobs = 1;
};

/// Called with each result as it finishes: from any thread, but never from two at once.
using OnResult = std::function<void(const Result&)>;

/// Decides the tests that the filter selects, and returns their results in the project's order.
std::vector<Result> prove(const project::Project& project, const ProveOptions& options,
                          const OnResult& on_result);

}  // namespace assay::check
