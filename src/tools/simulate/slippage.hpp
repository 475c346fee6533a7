// Finds a swap's limit by experiment, so that it needs to know no router: the limit is the word of
// the calldata that changes nothing until it passes the amount traded, and then makes the swap
// fail.
#pragma once

#include "tools/simulate/assets.hpp"

namespace assay::simulate {

struct Slippage {
    /// What is bought, or what is sold if the limit is on that.
    Asset asset;
    bool limits_input = false;
    /// How much is traded now.
    lang::Integer amount;
    /// Nothing if no limit was found, so that all may be lost.
    std::optional<lang::Integer> limit{};

    [[nodiscard]] lang::Integer worst_loss() const {
        return limit ? lang::Integer(abs(amount - *limit)) : amount;
    }
};

/// Nothing unless the sender gives one fungible asset, and gets one.
std::optional<Slippage> find_slippage(Simulator& simulator, const Step& step,
                                      const Holdings& senders);

}  // namespace assay::simulate
