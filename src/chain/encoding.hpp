// The RLP of transactions, headers, blocks and receipts. Encoders append to their buffer. Decoders
// take only the one canonical form, and throw InputError on any other.
#pragma once

#include <span>

#include "base/bytes.hpp"
#include "chain/block.hpp"

namespace assay::chain {

/// The form that is hashed and put in the trie: a list, after the type unless that is legacy.
void encode(Bytes& out, const Transaction& transaction);
void encode(Bytes& out, const Header& header);
void encode(Bytes& out, std::span<const Header> ommers);
void encode(Bytes& out, const evm::Withdrawal& withdrawal);
void encode(Bytes& out, const Block& block);
void encode(Bytes& out, std::span<const evm::Log> logs);
/// The form since Byzantium, with a status where the state root was.
void encode(Bytes& out, const evm::Receipt& receipt, TransactionType type, const Bloom& bloom);

// The bytes whose hash is signed.
void encode_for_signing(Bytes& out, const Transaction& transaction);
void encode_for_signing(Bytes& out, const SignedAuthorization& authorization);

Transaction decode_transaction(ByteView encoded);
Header decode_header(ByteView encoded);
Block decode_block(ByteView encoded);

}  // namespace assay::chain
