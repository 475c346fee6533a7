#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "tools/drt/choices.hpp"

namespace assay::drt {

struct Shrunk {
    std::string input;
    /// False if time ran out while there were edits left to try.
    bool is_minimal = false;
};

/// Simplifies a sample for as long as some edit of its choices gives an input that still fails.
Shrunk shrink(const Generator& generator, Sample sample,
              const std::function<bool(const std::string& input)>& fails,
              std::chrono::duration<double> time_limit);

}  // namespace assay::drt
