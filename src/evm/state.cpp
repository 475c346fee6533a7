#include "evm/state.hpp"

#include <utility>

#include "crypto/keccak.hpp"

namespace assay::evm {

const Hash& Account::code_hash() const { return code ? code->hash() : crypto::empty_keccak256; }

void State::set_account(const Address& address, Account account) {
    AccountEntry& entry = accounts_[name_account(address)];
    static_cast<Account&>(entry) = std::move(account);
    entry.origin = Origin::given;
    entry.exists = true;
}

void State::set_storage(const Address& address, const Word& key, const Word& value) {
    const Index owner = name_account(address);
    if (accounts_[owner].origin == Origin::unread) fetch(accounts_[owner]);
    if (!accounts_[owner].exists) set_account(address, {});
    SlotEntry& entry = slots_[name_slot(owner, key)];
    entry.value = entry.original = value;
    entry.origin = Origin::given;
}

const AccountEntry* State::account(const Address& address) const {
    const Index found = find_account(address);
    return found != no_index && accounts_[found].exists ? &accounts_[found] : nullptr;
}

Word State::storage(const Address& address, const Word& key) const {
    const Index found = find_slot(find_account(address), key);
    return found != no_index ? slots_[found].value : Word{};
}

const AccountEntry* State::known_account(const Address& address) const {
    const Index found = find_account(address);
    if (found == no_index || accounts_[found].origin == Origin::unread) return nullptr;
    return &accounts_[found];
}

const SlotEntry* State::known_slot(const Address& address, const Word& key) const {
    const Index found = find_slot(find_account(address), key);
    return found != no_index && slots_[found].origin != Origin::unread ? &slots_[found] : nullptr;
}

void State::forget_changes() {
    for (const Index account : changed_accounts_) {
        accounts_[account].is_changed = false;
        accounts_[account].is_wiped = false;
    }
    for (const Index slot : changed_slots_) slots_[slot].is_changed = false;
    changed_accounts_.clear();
    changed_slots_.clear();
}

void State::clear() {
    accounts_.clear();
    slots_.clear();
    changed_accounts_.clear();
    changed_slots_.clear();
}

Index State::add_account(const Address& address) {
    AccountEntry entry;
    entry.address = address;
    return accounts_.add(table_hash(to_word(address)), std::move(entry));
}

Index State::add_slot(Index account, const Word& key) {
    Index& newest = accounts_[account].newest_slot;
    newest =
        slots_.add(table_hash(key, account), {.key = key, .account = account, .older = newest});
    return newest;
}

void State::fetch(AccountEntry& entry) {
    if (source_ != nullptr) {
        if (std::optional<Account> found = source_->account(entry.address)) {
            static_cast<Account&>(entry) = *std::move(found);
            entry.exists = true;
        }
    }
    entry.origin = Origin::fetched;
}

void State::fetch(SlotEntry& entry) {
    const AccountEntry& owner = accounts_[entry.account];
    if (source_ != nullptr && !owner.is_detached) {
        entry.value = entry.original = source_->storage(owner.address, entry.key);
    }
    entry.origin = owner.is_detached ? Origin::given : Origin::fetched;
}

void State::destroy(AccountEntry& entry) {
    static_cast<Account&>(entry) = {};
    entry.exists = false;
    entry.is_wiped = entry.is_detached = true;
    for (Index slot = entry.newest_slot; slot != no_index; slot = slots_[slot].older) {
        slots_[slot].value = slots_[slot].original = 0;
    }
    note_change(entry);
}

void State::note_change(AccountEntry& entry) {
    if (!std::exchange(entry.is_changed, true)) {
        changed_accounts_.push_back(accounts_.index_of(entry));
    }
}

void State::note_change(SlotEntry& entry) {
    if (!std::exchange(entry.is_changed, true)) changed_slots_.push_back(slots_.index_of(entry));
    note_change(accounts_[entry.account]);
}

}  // namespace assay::evm
