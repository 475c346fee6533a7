// The RLP of transactions, headers, blocks and receipts. Encoders append to their buffer. Decoders
// take only the one canonical form, and throw InputError on any other.
#pragma once

#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "base/rlp.hpp"
#include "chain/block.hpp"

namespace assay::chain {

/// The form that is hashed and put in the trie: a list, after the type unless that is legacy.
void encode(Bytes& out, const Transaction& transaction);
void encode(Bytes& out, std::span<const Transaction> transactions);
void encode(Bytes& out, const Header& header);
void encode(Bytes& out, std::span<const Header> ommers);
void encode(Bytes& out, const evm::Withdrawal& withdrawal);
void encode(Bytes& out, const Block& block);
void encode(Bytes& out, std::span<const evm::Log> logs);
/// Before Byzantium a receipt held the state root, and since then a status in its place.
void encode(Bytes& out, const evm::Receipt& receipt, TransactionType type, const Bloom& bloom,
            const std::optional<Hash>& state_root = std::nullopt);

// The bytes whose hash is signed.
void encode_for_signing(Bytes& out, const Transaction& transaction);
void encode_for_signing(Bytes& out, const SignedAuthorization& authorization);

Transaction decode_transaction(ByteView encoded);
/// An item of a list of transactions.
Transaction decode_listed_transaction(const rlp::Item& item);
Header decode_header(ByteView encoded);
Block decode_block(ByteView encoded);

}  // namespace assay::chain
