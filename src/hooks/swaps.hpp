// Trades on automated market makers, as their logs tell them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "evm/types.hpp"

namespace assay::hooks {

struct Swap {
    /// Whose log this pool's is like: "uniswap_v2", "uniswap_v3", "uniswap_v4" or "solidly".
    std::string_view protocol;
    Address pool;
    /// Where one contract holds many pools.
    std::optional<Word> pool_id;
    /// Whether the pool's first token went in.
    bool sells_first = false;
    Word amount_in;
    Word amount_out;
    Address recipient;
    /// If a `Transfer` of the very amount shows it.
    std::optional<Address> token_in;
    std::optional<Address> token_out;
    /// Whether the recipient was sent the output, and passed none of that token on.
    bool is_kept = false;
};

/// Those of one transaction. A flash loan, which pays back in the same token, is not among them.
std::vector<Swap> swaps_in(std::span<const evm::Log> logs);

}  // namespace assay::hooks
