#include "evm/world.hpp"

#include <utility>

namespace assay::evm {

void World::set_state(State& state) {
    state_ = &state;
    forget_last_account();
}

void World::look_up(const Address& address) {
    last_index_ = state_->name_account(address);
    last_address_ = address;
}

void World::destroy_account(const Address& address) {
    AccountEntry& account = read(address);
    if (account.exists) state_->destroy(account);
}

void World::set_balance(const Address& address, const Word& balance) {
    AccountEntry& account = write(named(address));
    replace(Change::Kind::balance, last_index_, account.balance, balance);
}

void World::set_nonce(const Address& address, Natural nonce) {
    AccountEntry& account = write(named(address));
    old_words_.emplace_back(account.nonce);
    record(Change::Kind::nonce, last_index_);
    account.nonce = nonce.value;
}

void World::set_code(const Address& address, ByteView code) {
    AccountEntry& account = write(named(address));
    old_codes_.push_back(std::exchange(account.code, make_code(code)));
    record(Change::Kind::code, last_index_);
}

bool World::has_storage(const Address& address) {
    const AccountEntry& account = read(address);
    if (account.has_unlisted_storage) return true;
    for (Index slot = account.newest_slot; slot != no_index; slot = state_->slots_[slot].older) {
        if (!state_->slots_[slot].value.is_zero()) return true;
    }
    return false;
}

void World::set_storage(SlotEntry* slot, const Word& value) {
    write(state_->accounts_[slot->account]);
    replace(Change::Kind::storage, state_->slots_.index_of(*slot), read(*slot).value, value);
}

Index World::find_transient(Index account, const Word& key) const {
    return transient_.find(table_hash(key, account), [&](const TransientSlot& slot) {
        return slot.key == key && slot.account == account;
    });
}

Word World::get_transient(Index account, const Word& key) const {
    const Index found = find_transient(account, key);
    return found != no_index ? transient_[found].value : Word{};
}

void World::set_transient(Index account, const Word& key, const Word& value) {
    Index slot = find_transient(account, key);
    if (slot == no_index) {
        slot = transient_.add(table_hash(key, account), {.key = key, .account = account});
    }
    replace(Change::Kind::transient, slot, transient_[slot].value, value);
}

void World::restore_transient(std::span<const TransientSlot> slots) {
    for (const TransientSlot& slot : transient_.entries())
        set_transient(slot.account, slot.key, {});
    for (const TransientSlot& slot : slots) set_transient(slot.account, slot.key, slot.value);
}

void World::touch(const Address& address) {
    if (mark(write(named(address)), touched)) touched_.push_back(address);
}

bool World::is_touched(const Address& address) const {
    const Index found = state_->find_account(address);
    return found != no_index && (state_->accounts_[found].marks & touched) != 0;
}

void World::mark_doomed(const Address& address) {
    if (mark(named(address), doomed)) doomed_.push_back(address);
}

void World::record_log(const Address& address, std::span<const Word> topics, ByteView data) {
    logs_.push_back({address, log_data_.copy(topics), log_data_.copy(data)});
}

void World::replace(Change::Kind kind, Index index, Word& place, const Word& value) {
    if (place == value) return;
    old_words_.push_back(place);
    record(kind, index);
    place = value;
}

Word World::take_old_word() {
    const Word word = old_words_.back();
    old_words_.pop_back();
    return word;
}

void World::undo(const Change& change) {
    using enum Change::Kind;
    auto& accounts = state_->accounts_;
    switch (change.kind) {
        case existence: accounts[change.index].exists = false; break;
        case balance: accounts[change.index].balance = take_old_word(); break;
        case nonce: accounts[change.index].nonce = take_old_word().low(); break;
        case storage: state_->slots_[change.index].value = take_old_word(); break;
        case warm_slot: state_->slots_[change.index].is_warm = false; break;
        case transient: transient_[change.index].value = take_old_word(); break;
        case code:
            accounts[change.index].code = std::move(old_codes_.back());
            old_codes_.pop_back();
            break;
        case mark:
            accounts[change.index].marks &= ~change.mark;
            if (change.mark == touched) touched_.pop_back();
            if (change.mark == doomed) doomed_.pop_back();
            break;
    }
}

void World::roll_back(const Checkpoint& checkpoint) {
    for (; journal_.size() > checkpoint.changes; journal_.pop_back()) undo(journal_.back());
    if (logs_.size() > checkpoint.logs) {
        logs_.resize(checkpoint.logs);
        log_data_.release(checkpoint.log_data);
    }
    refund_ = checkpoint.refund;
}

void World::commit() {
    using enum Change::Kind;
    for (const Change& change : journal_) {
        switch (change.kind) {
            case existence:
            case balance:
            case nonce:
            case code: state_->note_change(state_->accounts_[change.index]); break;
            case mark: state_->accounts_[change.index].marks = 0; break;
            case warm_slot: state_->slots_[change.index].is_warm = false; break;
            case transient: break;
            case storage:
                SlotEntry& slot = state_->slots_[change.index];
                if (slot.value != slot.original) state_->note_change(slot);
                slot.original = slot.value;
                break;
        }
    }
    journal_.clear();
    old_words_.clear();
    old_codes_.clear();
    transient_.clear();
    touched_.clear();
    doomed_.clear();
    logs_.clear();
    refund_ = {};
}

}  // namespace assay::evm
