// Finds a trader who buys just before others on a pool, and sells the same just after them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hooks/swaps.hpp"

namespace assay::hooks {

/// All that one transaction swapped on one pool, taken together.
struct Trade : Swap {
    size_t transaction = 0;
    Address sender;
    std::vector<Swap> parts;
};

struct Sandwich {
    Trade front;
    /// At least one.
    std::vector<Trade> victims;
    Trade back;
};

/// For one block.
class SandwichFinder {
public:
    /// Transactions come in the order of the block.
    void add(size_t index, const Address& sender, std::span<const evm::Log> logs);

    /// In the order of their front trades.
    [[nodiscard]] std::vector<Sandwich> sandwiches() const;

private:
    std::vector<Trade> trades_;
};

}  // namespace assay::hooks
