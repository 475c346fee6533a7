#include "tools/watch/pool.hpp"

#include "chain/json/records.hpp"
#include "chain/senders.hpp"

namespace assay::watch {
namespace {

using chain::Json;

void add(Pending& pending, const Json& json) {
    try {
        chain::Transaction transaction = chain::read_transaction(json);
        json.read("from", transaction.sender);
        chain::recover_authorities(transaction);
        pending[transaction.sender].push_back(std::move(transaction));
    } catch (const InputError&) {
        // Anyone can fill a pool, so one odd entry must not hide the rest. It is seen once mined.
        return;
    }
}

Pending read_txpool(const Json& json) {
    Pending pending;
    const std::optional<Json> senders = json.find("pending");
    if (!senders) return pending;
    for (const chain::JsonMember& sender : senders->members()) {
        for (const chain::JsonMember& nonce : sender.value.members()) add(pending, nonce.value);
    }
    return pending;
}

Pending read_pending_block(const Json& json) {
    Pending pending;
    if (json.is_null()) return pending;
    for (const Json& transaction : json["transactions"].items()) add(pending, transaction);
    return pending;
}

}  // namespace

Pending Pool::read() {
    Pending pending;
    try {
        if (has_txpool_) pending = node_.client().call({"txpool_content"}, read_txpool);
    } catch (const chain::RpcRefusal&) {
        has_txpool_ = false;
    }
    if (!has_txpool_) {
        pending = node_.client().call({"eth_getBlockByNumber", R"(["pending",true])", true},
                                      read_pending_block);
    }
    for (auto& [sender, transactions] : pending) {
        std::ranges::sort(transactions, {}, &chain::Transaction::nonce);
    }
    return pending;
}

}  // namespace assay::watch
