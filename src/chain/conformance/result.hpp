#pragma once

#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace assay::chain {

/// The outcome of one case of a test vector.
struct CaseResult {
    std::string file;
    std::string name;
    std::string fork;
    /// The case's place among those of its test and fork.
    size_t index = 0;
    std::optional<Hash> state_root;
    /// Empty if it passed.
    std::string error;

    [[nodiscard]] bool passed() const { return error.empty(); }
};

}  // namespace assay::chain
