#include "evm/parallel/speculation.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include "evm/machine.hpp"
#include "generated/validation.hpp"

namespace assay::evm {
namespace {

/// A domain for the printed checks of a transaction against the block so far. The run has checked
/// the sender already, so here the sender always passes.
struct Admission : Values {
    const Machine& machine;
    Nat gas_used;
    Nat blob_gas_used;
    Nat nonce;

    [[nodiscard]] const Rules& get_rules() const { return machine.get_rules(); }
    [[nodiscard]] const BlockEnvironment& get_block() const { return machine.get_block(); }
    [[nodiscard]] Nat get_block_gas_used() const { return gas_used; }
    [[nodiscard]] Nat get_block_blob_gas_used() const { return blob_gas_used; }
    [[nodiscard]] Nat get_nonce(const Address& /*sender*/) const { return nonce; }
    static Word get_balance(const Address& /*sender*/) { return Word::max(); }
    static Bytes get_code(const Address& /*sender*/) { return {}; }
};

/// Null if the entry is missing, or has no value yet.
template <typename Entry>
const Entry* held_entry(std::span<const Entry> entries, Index index) {
    return index != no_index && entries[index].origin != Origin::unread ? &entries[index] : nullptr;
}

}  // namespace

Speculation::Identity Speculation::identity_of(const State& state, const AccountEntry& entry) {
    if (!entry.exists) return {};
    Identity identity{.exists = true, .nonce = entry.nonce, .code_hash = entry.code_hash()};
    if (entry.nonce == 0 && !entry.code) {
        identity.is_occupied = entry.has_unlisted_storage;
        state.for_each_slot(
            entry, [&](const SlotEntry& slot) { identity.is_occupied |= !slot.value.is_zero(); });
    }
    return identity;
}

std::optional<Account> Speculation::account(const Address& address) {
    AccountRead read{.address = address, .own = own_.find_account(address)};
    std::optional<Account> guess;
    {
        const std::scoped_lock lock(*outlook_.lock);
        const State& state = *outlook_.state;
        read.held = state.find_account(address);
        const AccountEntry* entry = held_entry(state.accounts(), read.held);
        const bool is_contract = entry != nullptr && entry->code;
        const auto* draft =
            is_contract ? nullptr : outlook_.drafts->account(address, outlook_.task);
        if (draft != nullptr) {
            guess = *draft;
        } else if (entry != nullptr && entry->exists) {
            guess = *entry;
            guess->has_unlisted_storage = identity_of(state, *entry).is_occupied;
        }
    }
    if (guess) {
        read.identity = {true, guess->has_unlisted_storage, guess->nonce, guess->code_hash()};
        read.balance = guess->balance;
    }
    reads_.emplace_back(read);
    return guess;
}

Word Speculation::storage(const Address& address, const Word& key) {
    SlotRead read{.address = address, .key = key};
    {
        const std::scoped_lock lock(*outlook_.lock);
        const State& state = *outlook_.state;
        read.held = state.find_slot(state.find_account(address), key);
        if (const Word* draft = outlook_.drafts->storage(address, key, outlook_.task)) {
            read.value = *draft;
        } else if (read.held != no_index) {
            read.value = state.slots()[read.held].value;
        }
    }
    reads_.emplace_back(read);
    return read.value;
}

void Speculation::run(Evm& worker, const BlockEnvironment& block, const Outlook& outlook,
                      Transactions transactions) {
    outlook_ = outlook;
    transactions_ = transactions;
    has_thrown_ = false;
    own_.clear();
    reads_.clear();
    reliances_.clear();
    receipts_.clear();
    logs_.clear();
    worker.set_state(own_);
    worker.set_block(block);
    worker.machine().note_reliances_in(&reliances_);
    try {
        for (const Transaction* transaction : transactions) {
            const uint64_t earlier_blob_gas = worker.blob_gas_used();
            if (worker.process_transaction(*transaction) != Exit::none) break;
            keep_receipt(worker, worker.blob_gas_used() - earlier_blob_gas);
        }
    } catch (...) {
        has_thrown_ = true;
    }
    worker.machine().note_reliances_in(nullptr);
}

void Speculation::keep_receipt(const Evm& worker, uint64_t blob_gas) {
    Receipt receipt = worker.receipts().back();
    const std::span<Log> logs{logs_.allocate<Log>(receipt.logs.size()), receipt.logs.size()};
    for (size_t i = 0; i < logs.size(); ++i) {
        const Log& log = receipt.logs[i];
        std::construct_at(&logs[i], log.address, logs_.copy(log.topics), logs_.copy(log.data));
    }
    receipt.logs = logs;
    receipts_.push_back({receipt, blob_gas});
}

bool Speculation::agrees(const State& state, const AccountRead& read, size_t position) {
    const Index held = read.held != no_index ? read.held : state.find_account(read.address);
    const AccountEntry* entry = held_entry(state.accounts(), held);
    if (entry == nullptr) {
        unheld_.push_back(position);
        return true;
    }
    links_[read.own] = {held, entry->balance - read.balance};
    return identity_of(state, *entry) == read.identity;
}

bool Speculation::agrees(const State& state, const SlotRead& read, size_t position) {
    Index held = read.held;
    if (held == no_index) held = state.find_slot(state.find_account(read.address), read.key);
    const SlotEntry* entry = held_entry(state.slots(), held);
    if (entry == nullptr) unheld_.push_back(position);
    return entry == nullptr || entry->value == read.value;
}

bool Speculation::confirm(State& state, const AccountRead& read) {
    const Index held = state.name_account(read.address);
    AccountEntry& entry = state.accounts_[held];
    state.fetch(entry);
    links_[read.own].held = held;
    return identity_of(state, entry) == read.identity && entry.balance == read.balance;
}

bool Speculation::confirm(State& state, const SlotRead& read) {
    SlotEntry& entry = state.slots_[state.name_slot(state.name_account(read.address), read.key)];
    state.fetch(entry);
    return entry.value == read.value;
}

bool Speculation::balances_agree() const {
    const auto holds = [&](const Reliance& reliance) {
        return reliance.holds_after(links_[reliance.account].shift);
    };
    // Deleting an account sets its balance.
    const auto is_deleted_unseen = [&](Index account) {
        return own_.accounts()[account].is_wiped && !links_[account].shift.is_zero();
    };
    return std::ranges::all_of(reliances_, holds) &&
           std::ranges::none_of(own_.changed_accounts(), is_deleted_unseen);
}

bool Speculation::fits_in_block(const Machine& machine) const {
    Admission admission{.machine = machine,
                        .gas_used = machine.get_block_gas_used(),
                        .blob_gas_used = machine.get_block_blob_gas_used()};
    for (size_t i = 0; i < transactions_.size(); ++i) {
        admission.nonce = transactions_[i]->nonce;
        if (generated::check_transaction(admission, *transactions_[i]) != Exit::none) return false;
        admission.gas_used += Natural{receipts_[i].receipt.gas_used};
        admission.blob_gas_used += Natural{receipts_[i].blob_gas};
    }
    return true;
}

Speculation::Verdict Speculation::commit(Machine& machine) {
    if (!is_complete()) return has_thrown_ ? Verdict::unusable : Verdict::stale;
    State& state = machine.edit_state();
    links_.assign(own_.accounts().size(), {});
    unheld_.clear();
    for (size_t i = 0; i < reads_.size(); ++i) {
        const auto check = [&](const auto& read) { return agrees(state, read, i); };
        if (!std::visit(check, reads_[i])) return Verdict::stale;
    }
    if (!balances_agree()) return Verdict::stale;
    if (!fits_in_block(machine)) return Verdict::unusable;
    // A Source may keep a record of what it is asked. Up to the first wrong guess, these are the
    // very questions that a direct run asks, in their order.
    try {
        for (const size_t position : unheld_) {
            const auto check = [&](const auto& read) { return confirm(state, read); };
            if (!std::visit(check, reads_[position])) return Verdict::unusable;
        }
    } catch (...) {
        return Verdict::unusable;
    }
    apply(machine);
    return Verdict::committed;
}

void Speculation::apply(Machine& machine) const {
    State& state = machine.edit_state();
    for (const Index index : own_.changed_accounts()) {
        const AccountEntry& written = own_.accounts()[index];
        AccountEntry& entry = state.accounts_[links_[index].held];
        if (written.is_wiped) state.destroy(entry);
        entry.exists = written.exists;
        entry.nonce = written.nonce;
        entry.balance = written.balance + links_[index].shift;
        if (entry.code != written.code) entry.code = written.code;
        state.note_change(entry);
    }
    for (const Index index : own_.changed_slots()) {
        const SlotEntry& written = own_.slots()[index];
        SlotEntry& entry = state.slots_[state.name_slot(links_[written.account].held, written.key)];
        if (entry.origin == Origin::unread) entry.origin = written.origin;
        entry.value = entry.original = written.value;
        state.note_change(entry);
    }
    for (const auto& [receipt, blob_gas] : receipts_) {
        for (const Log& log : receipt.logs) machine.add_log(log.address, log.topics, log.data);
        machine.add_receipt(receipt.outcome, Natural{receipt.gas_used}, Natural{blob_gas});
        machine.commit();
    }
}

}  // namespace assay::evm
