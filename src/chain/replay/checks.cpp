#include "chain/replay/checks.hpp"

#include <algorithm>
#include <string>

#include "base/hex.hpp"
#include "chain/commitments.hpp"

namespace assay::chain {

void compare(BlockResult& result, std::string_view field, ByteView stated, ByteView computed) {
    result.checked.push_back(field);
    if (std::ranges::equal(stated, computed)) return;
    result.mismatches.emplace_back(std::string(field), to_hex(stated), to_hex(computed));
}

void compare(BlockResult& result, std::string_view field, uint64_t stated, uint64_t computed) {
    result.checked.push_back(field);
    if (stated == computed) return;
    result.mismatches.emplace_back(std::string(field), std::to_string(stated),
                                   std::to_string(computed));
}

void check_outcome(BlockResult& result, const Block& block, const evm::Rules& rules,
                   const evm::Evm& evm, std::span<const Hash> receipt_roots) {
    const Header& header = block.header;
    const Commitments computed = commitments_of(block, evm.receipts(), receipt_roots);
    compare(result, "gasUsed", header.gas_used.value, evm.gas_used());
    compare(result, "logsBloom", header.bloom, computed.bloom);
    compare(result, "transactionsRoot", header.transactions_root, computed.transactions_root);
    if (rules.receipt_status || receipt_roots.size() == block.transactions.size()) {
        compare(result, "receiptsRoot", header.receipts_root, computed.receipts_root);
    }
    if (rules.withdrawals) {
        compare(result, "withdrawalsRoot", header.withdrawals_root, computed.withdrawals_root);
    }
    if (rules.blobs)
        compare(result, "blobGasUsed", header.blob_gas_used.value, evm.blob_gas_used());
    if (rules.requests) {
        compare(result, "requestsHash", header.requests_hash, requests_hash(evm.requests()));
    }
}

}  // namespace assay::chain
