#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "chain/block.hpp"

namespace assay::chain {

/// Fills in the sender and the authorizations of each transaction from its signatures, in one
/// batch. Returns the index of the first transaction whose own signature is invalid, if any is.
[[nodiscard]] std::optional<size_t> recover_senders(std::span<Transaction> transactions,
                                                    const evm::Rules& rules);

/// Fills in only the authorizations, for a transaction whose sender is taken on trust.
void recover_authorities(Transaction& transaction);

/// Signs for the chain that the transaction names, if it names one. False if the key is invalid.
[[nodiscard]] bool sign(Transaction& transaction, const Word& private_key);

}  // namespace assay::chain
