#include "chain/senders.hpp"

#include <vector>

#include "chain/byte_strings.hpp"
#include "chain/encoding.hpp"
#include "chain/fields.hpp"
#include "crypto/keccak.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::chain {
namespace {

using Signer = std::optional<Address>;

/// Signatures, and the messages that they sign.
class Batch {
public:
    template <typename Signed>
    void add(const Signed& item, const Word& parity, bool needs_low_s) {
        const Signature& signature = item.signature;
        const bool is_allowed =
            parity <= 1 && !(needs_low_s && signature.s > crypto::secp256k1_order >> 1U);
        // No signer is recovered from an r of zero.
        signatures_.push_back(
            {.r = is_allowed ? signature.r : 0, .s = signature.s, .parity = parity == 1});
        messages_.add([&](Bytes& out) { encode_for_signing(out, item); });
    }

    std::vector<Signer> signers() {
        const std::vector<Hash> hashes = messages_.hashes();
        for (size_t i = 0; i < hashes.size(); ++i) signatures_[i].hash = hashes[i];
        std::vector<Signer> found(hashes.size());
        crypto::recover_batch(signatures_, found);
        return found;
    }

private:
    ByteStrings messages_;
    std::vector<crypto::SignedHash> signatures_;
};

/// More than 1 if `v` is invalid.
Word parity_of(const Transaction& transaction) {
    const Word& v = transaction.signature.v;
    if (transaction.kind() != TransactionType::legacy) return v;
    return transaction.has_chain_id ? (v - protected_v) & 1 : v - unprotected_v;
}

void add_authorizations(Batch& batch, const Transaction& transaction) {
    for (const SignedAuthorization& authorization : transaction.signed_authorizations) {
        batch.add(authorization, authorization.signature.v, true);
    }
}

/// Returns the signer after the last one that it used.
const Signer* set_authorities(Transaction& transaction, const Signer* next) {
    transaction.authorizations.assign(transaction.signed_authorizations.begin(),
                                      transaction.signed_authorizations.end());
    for (evm::Authorization& authorization : transaction.authorizations) {
        const Signer& authority = *next++;
        authorization.is_signed = authority.has_value();
        authorization.authority = authority.value_or(Address{});
    }
    return next;
}

}  // namespace

std::optional<size_t> recover_senders(std::span<Transaction> transactions,
                                      const evm::Rules& rules) {
    Batch batch;
    for (const Transaction& transaction : transactions) {
        batch.add(transaction, parity_of(transaction), rules.low_signatures);
        add_authorizations(batch, transaction);
    }
    const std::vector<Signer> signers = batch.signers();
    const Signer* next = signers.data();
    std::optional<size_t> first_invalid;
    for (size_t i = 0; i < transactions.size(); ++i) {
        const Signer& sender = *next++;
        if (!sender && !first_invalid) first_invalid = i;
        transactions[i].sender = sender.value_or(Address{});
        next = set_authorities(transactions[i], next);
    }
    return first_invalid;
}

void recover_authorities(Transaction& transaction) {
    Batch batch;
    add_authorizations(batch, transaction);
    set_authorities(transaction, batch.signers().data());
}

bool sign(Transaction& transaction, const Word& private_key) {
    Bytes message;
    encode_for_signing(message, transaction);
    const auto signature = crypto::sign(crypto::keccak256(message), private_key);
    if (!signature) return false;
    Word v = uint64_t{signature->parity};
    if (transaction.kind() == TransactionType::legacy) {
        v += transaction.has_chain_id ? (transaction.chain_id * 2) + protected_v : unprotected_v;
    }
    transaction.signature = {v, signature->r, signature->s};
    return true;
}

}  // namespace assay::chain
