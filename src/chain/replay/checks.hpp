// Comparisons between what a block states and what is computed. Each is noted in a BlockResult.
#pragma once

#include <cstdint>
#include <string_view>

#include "chain/block.hpp"
#include "chain/replay/result.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

void compare(BlockResult& result, std::string_view field, ByteView stated, ByteView computed);
void compare(BlockResult& result, std::string_view field, uint64_t stated, uint64_t computed);

/// Compares the header with what the EVM has made of the whole block, but for the state root.
/// Before Byzantium, the receipts root is compared only if each receipt has its state root.
void check_outcome(BlockResult& result, const Block& block, const evm::Rules& rules,
                   const evm::Evm& evm, std::span<const Hash> receipt_roots = {});

}  // namespace assay::chain
