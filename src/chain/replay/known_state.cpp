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

bool KnownState::is_known(const Place& place) {
    if (executed_ == nullptr) return true;
    if (!empty_) {
        empty_.emplace();
        for (const evm::AccountEntry& entry : executed_->accounts()) {
            if (entry.origin == evm::Origin::unread || listed_.account(entry.address) != nullptr)
                continue;
            empty_->emplace(entry.address, std::nullopt);
        }
        for (const evm::SlotEntry& slot : executed_->slots()) {
            if (slot.origin != evm::Origin::fetched) continue;
            empty_->emplace(executed_->accounts()[slot.account].address, slot.key);
        }
        for (const evm::SlotEntry& slot : listed_.slots()) {
            if (slot.value.is_zero())
                empty_->emplace(listed_.accounts()[slot.account].address, slot.key);
        }
    }
    return empty_->contains(place) || empty_->contains({place.first, std::nullopt});
}

template <typename Read>
auto KnownState::read_beyond(const Place& place, const Read& read) {
    const auto& [address, key] = place;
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
    if (is_known({address, std::nullopt})) return std::nullopt;
    return read_beyond({address, std::nullopt}, [&] { return beyond_->account(address); });
}

Word KnownState::storage(const Address& address, const Word& key) {
    const Word value = listed_.storage(address, key);
    if (!value.is_zero() || is_known({address, key})) return value;
    return read_beyond({address, key}, [&] { return beyond_->storage(address, key); });
}

}  // namespace assay::chain
