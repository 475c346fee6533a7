#include "chain/archive/receipts.hpp"

#include "base/rlp.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/replay/checks.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {

std::vector<Hash> state_roots_in(ByteView archived) {
    std::vector<Hash> roots;
    for (rlp::Reader receipts = rlp::read_list(archived); !receipts.empty();)
        roots.push_back(receipts.list().hash());
    return roots;
}

void check_receipts(BlockResult& result, ByteView archived, const Block& block,
                    std::span<const evm::Receipt> receipts, std::span<const Hash> state_roots) {
    const std::vector<Bloom> blooms = blooms_of(receipts);
    Bytes list;
    const size_t start = rlp::begin_list(list);
    for (size_t i = 0; i < receipts.size(); ++i) {
        const TransactionType type = block.transactions[i].kind();
        Bytes receipt;
        encode(receipt, receipts[i], type, blooms[i],
               i < state_roots.size() ? std::optional(state_roots[i]) : std::nullopt);
        type == TransactionType::legacy ? append(list, receipt) : rlp::encode(list, receipt);
    }
    rlp::end_list(list, start);
    compare(result, "receipts", crypto::keccak256(archived), crypto::keccak256(list));
}

}  // namespace assay::chain
