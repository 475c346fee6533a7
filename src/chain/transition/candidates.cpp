#include "chain/transition/candidates.hpp"

#include "base/error.hpp"
#include "base/rlp.hpp"
#include "chain/encoding.hpp"
#include "chain/json/records.hpp"
#include "chain/senders.hpp"

namespace assay::chain {
namespace {

Candidate read_candidate(const Json& json, const Word& chain_id) {
    Transaction transaction = read_transaction(json);
    const auto& [v, r, s] = transaction.signature;
    const std::optional<Json> key = json.find("secretKey");
    if (!key || !(v | r | s).is_zero()) return transaction;
    if (transaction.kind() == TransactionType::legacy) {
        const std::optional<Json> is_protected = json.find("protected");
        transaction.has_chain_id = !is_protected || is_protected->boolean();
        transaction.chain_id = chain_id;
    }
    if (!sign(transaction, key->slot())) key->fail("this is not a private key");
    return transaction;
}

Candidate decode_candidate(const rlp::Item& item) {
    try {
        return decode_listed_transaction(item);
    } catch (const InputError& error) {
        return std::unexpected(error.what());
    }
}

}  // namespace

std::vector<Candidate> read_candidates(const Json& json, const Word& chain_id) {
    if (json.is_null()) return {};
    if (!json.is_string()) {
        return json.map([&](const Json& item) { return read_candidate(item, chain_id); });
    }
    const Bytes encoded = json.bytes();
    std::vector<Candidate> candidates;
    try {
        for (rlp::Reader items = rlp::read_list(encoded); !items.empty();) {
            candidates.push_back(decode_candidate(items.item()));
        }
    } catch (const InputError& error) {
        json.fail(error.what());
    }
    return candidates;
}

}  // namespace assay::chain
