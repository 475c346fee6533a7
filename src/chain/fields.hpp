// The fields of each record, in the order of its RLP and under their JSON-RPC names. Encoding,
// decoding and the reading of JSON all walk these lists, calling `visit(name, field)`.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "chain/block.hpp"

namespace assay::chain {

/// The record, constant or not.
template <typename Given, typename Record>
concept Like = std::same_as<std::remove_const_t<Given>, Record>;

/// A number, or each number of a list, that is written with all its bytes.
template <typename Field>
struct Padded {
    Field& field;
};

/// An address, or nothing for a creation.
template <typename Owner>
struct Recipient {
    Owner& transaction;
};

void visit_fields(Like<evm::AccessEntry> auto& entry, auto&& visit) {
    visit("address", entry.address);
    visit("storageKeys", Padded{entry.keys});
}

void visit_fields(Like<evm::Withdrawal> auto& withdrawal, auto&& visit) {
    visit("index", withdrawal.index);
    visit("validatorIndex", withdrawal.validator_index);
    visit("address", withdrawal.address);
    visit("amount", withdrawal.gwei);
}

void visit_signed_fields(Like<SignedAuthorization> auto& authorization, auto&& visit) {
    visit("chainId", authorization.chain_id);
    visit("address", authorization.delegate);
    visit("nonce", authorization.nonce);
}

void visit_signed_fields(Like<Transaction> auto& tx, auto&& visit) {
    using enum TransactionType;
    if (tx.kind() != legacy) visit("chainId", tx.chain_id);
    visit("nonce", tx.nonce);
    if (tx.kind() >= fee_market) {
        visit("maxPriorityFeePerGas", tx.max_priority_fee_per_gas);
        visit("maxFeePerGas", tx.max_fee_per_gas);
    } else {
        visit("gasPrice", tx.max_fee_per_gas);
    }
    visit("gas", tx.gas);
    visit("to", Recipient{tx});
    visit("value", tx.value);
    visit("input", tx.data);
    if (tx.kind() != legacy) visit("accessList", tx.access_list);
    if (tx.kind() == blob) {
        visit("maxFeePerBlobGas", tx.max_fee_per_blob_gas);
        visit("blobVersionedHashes", Padded{tx.blob_hashes});
    }
    if (tx.kind() == set_code) visit("authorizationList", tx.signed_authorizations);
}

void visit_fields(Like<SignedAuthorization> auto& authorization, auto&& visit) {
    visit_signed_fields(authorization, visit);
    visit("yParity", authorization.signature.v);
    visit("r", authorization.signature.r);
    visit("s", authorization.signature.s);
}

/// The type comes before these.
void visit_fields(Like<Transaction> auto& tx, auto&& visit) {
    visit_signed_fields(tx, visit);
    visit(tx.kind() == TransactionType::legacy ? "v" : "yParity", tx.signature.v);
    visit("r", tx.signature.r);
    visit("s", tx.signature.s);
}

/// Its layout says how many there are.
void visit_fields(Like<Header> auto& header, auto&& visit) {
    visit("parentHash", Padded{header.parent_hash});
    visit("sha3Uncles", header.ommers_hash);
    visit("miner", header.coinbase);
    visit("stateRoot", header.state_root);
    visit("transactionsRoot", header.transactions_root);
    visit("receiptsRoot", header.receipts_root);
    visit("logsBloom", header.bloom);
    visit("difficulty", header.difficulty);
    visit("number", header.number);
    visit("gasLimit", header.gas_limit);
    visit("gasUsed", header.gas_used);
    visit("timestamp", header.timestamp);
    visit("extraData", header.extra_data);
    visit("mixHash", Padded{header.prev_randao});
    visit("nonce", Padded{header.nonce});
    if (header.layout >= HeaderLayout::london) visit("baseFeePerGas", header.base_fee);
    if (header.layout >= HeaderLayout::shanghai) visit("withdrawalsRoot", header.withdrawals_root);
    if (header.layout >= HeaderLayout::cancun) {
        visit("blobGasUsed", header.blob_gas_used);
        visit("excessBlobGas", header.excess_blob_gas);
        visit("parentBeaconBlockRoot", Padded{header.parent_beacon_root});
    }
    if (header.layout >= HeaderLayout::prague) visit("requestsHash", header.requests_hash);
}

/// What a legacy transaction adds to the parity, without and with EIP-155.
inline constexpr uint64_t unprotected_v = 27;
inline constexpr uint64_t protected_v = 35;

// After reading, these set the members that follow from the fields.
inline void complete(Transaction& tx) {
    if (tx.kind() < TransactionType::fee_market) tx.max_priority_fee_per_gas = tx.max_fee_per_gas;
    tx.has_chain_id = tx.kind() != TransactionType::legacy || tx.signature.v >= protected_v;
    if (tx.kind() == TransactionType::legacy && tx.has_chain_id) {
        tx.chain_id = (tx.signature.v - protected_v) >> 1U;
    }
}

inline void complete(Header& header) { header.has_ommers = header.ommers_hash != no_ommers_hash; }

}  // namespace assay::chain
