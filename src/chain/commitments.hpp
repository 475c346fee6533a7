// The hashes, roots and bloom by which a header commits to its block.
#pragma once

#include <span>
#include <vector>

#include "chain/block.hpp"

namespace assay::chain {

struct Commitments {
    Bloom bloom;
    Hash transactions_root;
    Hash receipts_root;
    Hash withdrawals_root;
    std::vector<Bloom> receipt_blooms;
};

/// There is one receipt for each of the block's transactions. Before Byzantium the receipts root is
/// right only if the state root after each of them is given too.
Commitments commitments_of(const Block& block, std::span<const evm::Receipt> receipts,
                           std::span<const Hash> state_roots = {});

std::vector<Bloom> blooms_of(std::span<const evm::Receipt> receipts);

Hash header_hash(const Header& header);
Hash transaction_hash(const Transaction& transaction);
Hash logs_hash(std::span<const evm::Log> logs);
Hash ommers_hash(std::span<const Header> ommers);

/// Those that are not empty, each after its type, by EIP-7685.
std::vector<Bytes> typed_requests(const evm::Requests& requests);
Hash requests_hash(const evm::Requests& requests);

}  // namespace assay::chain
