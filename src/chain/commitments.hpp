// The hashes, roots and bloom by which a header commits to its block.
#pragma once

#include <span>

#include "chain/block.hpp"

namespace assay::chain {

struct Commitments {
    Bloom bloom;
    Hash transactions_root;
    /// Meaningless before Byzantium, when each receipt held a state root.
    Hash receipts_root;
    Hash withdrawals_root;
};

/// There is one receipt for each of the block's transactions.
Commitments commitments_of(const Block& block, std::span<const evm::Receipt> receipts);

Hash header_hash(const Header& header);
Hash ommers_hash(std::span<const Header> ommers);
/// EIP-7685.
Hash requests_hash(const evm::Requests& requests);

}  // namespace assay::chain
