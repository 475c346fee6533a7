// What the logs of tokens say. Any contract can emit these, and they need not be true.
#pragma once

#include <optional>

#include "evm/types.hpp"

namespace assay::hooks {

/// A mint comes from the zero address, and a burn goes to it.
struct TokenTransfer {
    Address token;
    Address from;
    Address to;
    /// Of ERC-721, the id of the token.
    Word value;
};

std::optional<TokenTransfer> erc20_transfer(const evm::Log& log);
std::optional<TokenTransfer> erc721_transfer(const evm::Log& log);

/// The logs by which some tokens announce a mint or a burn, in place of a `Transfer` or beside one:
/// wrapped ether's `Deposit` and `Withdrawal`, and `Mint` and `Burn`.
std::optional<TokenTransfer> supply_change(const evm::Log& log);

/// The word at this position in a log's data, which must be long enough.
inline Word data_word(const evm::Log& log, size_t position) {
    return Word::load(log.data.subspan(position * sizeof(Word), sizeof(Word)).data());
}

}  // namespace assay::hooks
