#include "chain/replay/history.hpp"

#include <utility>

namespace assay::chain {
namespace {

uint32_t hash_of(const Address& address, const Word& key) {
    return evm::table_hash(key, evm::table_hash(to_word(address)));
}

bool is_same(const std::optional<evm::Account>& a, const std::optional<evm::Account>& b) {
    if (!a || !b) return !a && !b;
    return a->nonce == b->nonce && a->balance == b->balance && a->code_hash() == b->code_hash();
}

}  // namespace

evm::Index StateHistory::Changes::place_of(const Address& address, const Word& key) const {
    return newest.find(hash_of(address, key), [&](const Newest& entry) {
        return entry.address == address && entry.key == key;
    });
}

void StateHistory::Changes::add(const Address& address, const Word& key, size_t step) {
    evm::Index place = place_of(address, key);
    if (place == evm::no_index) place = newest.add(hash_of(address, key), {address, key});
    links.emplace_back(std::exchange(newest[place].change, links.size()), step);
}

evm::Index StateHistory::Changes::find(const Address& address, const Word& key,
                                       size_t steps) const {
    const evm::Index place = place_of(address, key);
    evm::Index change = place == evm::no_index ? evm::no_index : newest[place].change;
    while (change != evm::no_index && links[change].step >= steps) change = links[change].older;
    return change;
}

std::optional<evm::Account> StateHistory::View::account(const Address& address) {
    const evm::Index change = history_->account_index_.find(address, {}, steps_);
    if (change == evm::no_index) return history_->start_.account(address);
    return history_->accounts_[change].after;
}

Word StateHistory::View::storage(const Address& address, const Word& key) {
    const Changes& accounts = history_->account_index_;
    const Changes& slots = history_->slot_index_;
    evm::Index wipe = accounts.find(address, {}, steps_);
    while (wipe != evm::no_index && !history_->accounts_[wipe].is_wiped) {
        wipe = accounts.links[wipe].older;
    }
    const evm::Index change = slots.find(address, key, steps_);
    if (change == evm::no_index) {
        return wipe == evm::no_index ? history_->start_.storage(address, key) : Word{};
    }
    const bool is_wiped =
        wipe != evm::no_index && accounts.links[wipe].step > slots.links[change].step;
    return is_wiped ? Word{} : history_->slots_[change].after;
}

void StateHistory::record(const evm::State& state) {
    const size_t step = steps();
    // Accounts come first, so that this already shows the storage of a wiped one as zero.
    View now = after_steps(step + 1);
    for (const evm::Index index : state.changed_accounts()) {
        const evm::AccountEntry& entry = state.accounts()[index];
        AccountChange change{entry.address, now.account(entry.address), {}, entry.is_wiped};
        if (entry.exists) change.after = static_cast<const evm::Account&>(entry);
        if (is_same(change.before, change.after) && !(change.is_wiped && change.before)) continue;
        account_index_.add(entry.address, {}, step);
        accounts_.push_back(std::move(change));
    }
    for (const evm::Index index : state.changed_slots()) {
        const evm::SlotEntry& slot = state.slots()[index];
        const Address& address = state.accounts()[slot.account].address;
        const Word before = now.storage(address, slot.key);
        if (before == slot.value) continue;
        slot_index_.add(address, slot.key, step);
        slots_.emplace_back(address, slot.key, before, slot.value);
    }
    ends_.emplace_back(accounts_.size(), slots_.size());
}

StateChanges StateHistory::changes(size_t step) const {
    const End begin = step == 0 ? End{} : ends_.at(step - 1);
    const End end = ends_.at(step);
    return {std::span(accounts_).first(end.accounts).subspan(begin.accounts),
            std::span(slots_).first(end.slots).subspan(begin.slots)};
}

}  // namespace assay::chain
