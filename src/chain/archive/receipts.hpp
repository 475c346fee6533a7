// The receipts that an era1 file keeps beside each block.
#pragma once

#include <span>
#include <vector>

#include "chain/block.hpp"
#include "chain/replay/result.hpp"

namespace assay::chain {

/// The state roots that receipts held before Byzantium. Throws InputError.
std::vector<Hash> state_roots_in(ByteView archived);

/// Compares them with those that execution gave, which have the state roots if there are any.
void check_receipts(BlockResult& result, ByteView archived, const Block& block,
                    std::span<const evm::Receipt> receipts, std::span<const Hash> state_roots);

}  // namespace assay::chain
