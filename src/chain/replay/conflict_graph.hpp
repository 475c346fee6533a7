#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace assay::chain {

/// Which transactions of a block need the results of which others.
struct ConflictGraph {
    struct Edge {
        size_t from = 0;
        size_t to = 0;
        /// What `from` wrote and `to` relies on: "ADDRESS", "ADDRESS.balance" or
        /// "ADDRESS.storage.KEY".
        std::vector<std::string> places;
    };

    /// Of each transaction, up to an invalid one.
    std::vector<uint64_t> gas_used;
    /// In the order of `to`, then of `from`.
    std::vector<Edge> edges;
    /// The chain of edges whose transactions use the most gas, and that gas.
    std::vector<size_t> critical_path;
    uint64_t critical_gas = 0;
};

}  // namespace assay::chain
