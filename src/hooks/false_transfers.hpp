// Finds ERC-20 `Transfer` logs that disagree with what `balanceOf` says before and after.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "evm/evm.hpp"
#include "lang/integer.hpp"

namespace assay::hooks {

struct FalseTransfer {
    Address token;
    Address holder;
    /// The first of the transaction's logs that names the holder.
    size_t log = 0;
    /// All that the `Transfer` logs say it received, less all that they say it sent.
    lang::Integer logged_change;
    lang::Integer real_change;
    /// Nothing if the source of the state does not hold the balance. Then the transaction changed
    /// nothing that `balanceOf` read.
    std::optional<Word> balance_before;
    std::optional<Word> balance_after;
};

/// Of one transaction, in the order of its logs. The EVM is as `view` needs it.
std::vector<FalseTransfer> find_false_transfers(evm::Evm& evm, std::span<const evm::Log> logs,
                                                evm::Source& before, evm::Source& after);

}  // namespace assay::hooks
