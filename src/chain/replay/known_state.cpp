#include "chain/replay/known_state.hpp"

#include <fmt/format.h>

#include "base/hex.hpp"
#include "chain/replay/history.hpp"

namespace assay::chain {

void KnownState::close(const evm::State& executed, WiderState* beyond, BlockResult& result) {
    executed_ = &executed;
    beyond_ = beyond;
    result_ = &result;
}

bool KnownState::is_known(const Address& address, const std::optional<Word>& key) const {
    if (executed_ == nullptr) return true;
    if (listed_.account(address) == nullptr) return executed_->known_account(address) != nullptr;
    const evm::SlotEntry* read = executed_->known_slot(address, *key);
    return listed_.known_slot(address, *key) != nullptr ||
           (read != nullptr && read->origin == evm::Origin::fetched);
}

template <typename Read>
auto KnownState::read_beyond(const Address& address, const std::optional<Word>& key,
                             const Read& read) {
    if (beyond_ == nullptr) {
        throw UnknownState(fmt::format(
            "{} does not list {}the account {}, which block {} does not read", result_->source,
            key ? fmt::format("slot {} of ", to_hex(*key)) : "", to_hex(address), result_->number));
    }
    auto value = read();
    if (!beyond_->is_authenticated()) result_->state = StateTrust::from_node;
    return value;
}

std::optional<evm::Account> KnownState::account(const Address& address) {
    if (const evm::Account* listed = listed_.account(address)) return *listed;
    if (is_known(address, std::nullopt)) return std::nullopt;
    return read_beyond(address, std::nullopt, [&] { return beyond_->account(address); });
}

Word KnownState::storage(const Address& address, const Word& key) {
    const Word value = listed_.storage(address, key);
    if (!value.is_zero() || is_known(address, key)) return value;
    return read_beyond(address, key, [&] { return beyond_->storage(address, key); });
}

}  // namespace assay::chain
