// Blocks as they travel. Each record extends the one that execution reads.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/bytes.hpp"
#include "base/natural.hpp"
#include "base/word.hpp"
#include "evm/types.hpp"

namespace assay::chain {

using Bloom = FixedBytes<256>;

enum class TransactionType : uint8_t { legacy, access_list, fee_market, blob, set_code };

struct Signature {
    /// The parity of y. A legacy transaction adds 27 to it, or 35 and twice its chain id.
    Word v;
    Word r;
    Word s;
};

struct SignedAuthorization : evm::Authorization {
    Signature signature;
};

/// `recover_senders` fills in its `sender` and `authorizations`.
struct Transaction : evm::Transaction {
    std::vector<SignedAuthorization> signed_authorizations;
    Signature signature;

    [[nodiscard]] TransactionType kind() const { return static_cast<TransactionType>(type.value); }
};

/// The forks that added fields to the header.
enum class HeaderLayout : uint8_t { frontier, london, shanghai, cancun, prague };

/// The fields that its layout lacks are zero.
struct Header : evm::Header {
    HeaderLayout layout = HeaderLayout::frontier;
    Hash ommers_hash;
    Hash state_root;
    Hash transactions_root;
    Hash receipts_root;
    Bloom bloom;
    Hash withdrawals_root;
    Hash requests_hash;
};

struct Block {
    Header header;
    std::vector<Transaction> transactions;
    std::vector<Header> ommers;
    std::vector<evm::Withdrawal> withdrawals;
};

/// The hash of an empty RLP list.
inline constexpr Hash no_ommers_hash =
    to_hash(0x1dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d49347_w);

}  // namespace assay::chain
