#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "evm/state.hpp"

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
    /// The final state, if it was asked for.
    std::shared_ptr<const evm::State> state;

    [[nodiscard]] bool passed() const { return error.empty(); }
};

}  // namespace assay::chain
