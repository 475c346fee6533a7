// The primitives of spec/Evm/Primitive/World.lean. The specification keeps a copy of the world to
// go back to; here a State is changed in place, and a journal says how to undo each change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "evm/arena.hpp"
#include "evm/state.hpp"
#include "evm/table.hpp"
#include "evm/types.hpp"

namespace assay::evm {

class World {
public:
    struct Checkpoint {
        size_t changes = 0;
        size_t logs = 0;
        Natural refund;
        Arena::Mark log_data;
    };

    struct TransientSlot {
        Word key;
        Word value;
        Index account = no_index;
    };

    [[nodiscard]] std::span<const TransientSlot> transient_slots() const {
        return transient_.entries();
    }
    /// Goes back to what `transient_slots` gave, in a way that an open frame can still undo.
    void restore_transient(std::span<const TransientSlot> slots);

    /// Only between transactions.
    void set_state(State& state);
    [[nodiscard]] const State& state() const { return *state_; }
    /// Only between transactions.
    State& edit_state() { return *state_; }

    bool account_exists(const Address& address) { return read(address).exists; }
    /// This cannot be undone. The specification does it only just before it commits.
    void destroy_account(const Address& address);

    Natural get_nonce(const Address& address) { return Natural{read(address).nonce}; }
    void set_nonce(const Address& address, Natural nonce);
    ByteView get_code(const Address& address) { return read(address).code_bytes(); }
    Natural get_code_size(const Address& address) { return Natural{get_code(address).size()}; }
    Word get_code_hash(const Address& address) { return to_word(read(address).code_hash()); }
    void set_code(const Address& address, ByteView code);

    bool has_storage(const Address& address);
    SlotEntry* find_slot(const Address& address, const Word& key) {
        return find_slot(index_of(address), key);
    }
    Word get_storage(SlotEntry* slot) { return read(*slot).value; }
    Word get_original_storage(SlotEntry* slot) { return read(*slot).original; }
    void set_storage(SlotEntry* slot, const Word& value);

    bool warm_account(const Address& address) { return mark(named(address), warm); }
    bool warm_slot(SlotEntry* slot) {
        if (slot->is_warm) return false;
        slot->is_warm = true;
        record(Change::Kind::warm_slot, state_->slots_.index_of(*slot));
        return true;
    }

    void touch(const Address& address);
    bool is_touched(const Address& address) const;
    std::span<const Address> get_touched_accounts() const { return touched_; }
    void mark_created(const Address& address) { mark(named(address), created); }
    bool is_created(const Address& address) { return (named(address).marks & created) != 0; }
    void mark_doomed(const Address& address);
    bool is_doomed(const Address& address) { return (named(address).marks & doomed) != 0; }
    std::span<const Address> get_doomed_accounts() const { return doomed_; }

    [[nodiscard]] Natural get_refund() const { return refund_; }
    void adjust_refund(Natural gain, Natural loss) { refund_ = refund_ + gain - loss; }

    /// The logs of the running transaction.
    [[nodiscard]] std::span<const Log> logs() const { return logs_; }

    void commit();

protected:
    void set_balance(const Address& address, const Word& balance);

    [[nodiscard]] Checkpoint checkpoint() const {
        return {journal_.size(), logs_.size(), refund_, log_data_.mark()};
    }
    void roll_back(const Checkpoint& checkpoint);

    /// The specification asks about one account several times running, so the last is remembered.
    Index index_of(const Address& address) {
        if (last_index_ == no_index || to_word(address) != to_word(last_address_)) look_up(address);
        return last_index_;
    }
    void forget_last_account() { last_index_ = no_index; }
    AccountEntry& read(const Address& address) { return read(named(address)); }

    SlotEntry* find_slot(Index account, const Word& key) {
        return &state_->slots_[state_->name_slot(account, key)];
    }
    [[nodiscard]] Word get_transient(Index account, const Word& key) const;
    void set_transient(Index account, const Word& key, const Word& value);

    void record_log(const Address& address, std::span<const Word> topics, ByteView data);
    /// The logs of the running transaction, in a form that lasts until `forget_logs`.
    std::span<const Log> keep_logs() { return log_data_.copy(logs()); }
    void forget_logs() { log_data_.clear(); }

private:
    enum Mark : uint8_t { unmarked = 0, warm = 1, touched = 2, created = 4, doomed = 8 };

    struct Change {
        enum class Kind : uint8_t {
            existence,
            balance,
            nonce,
            code,
            mark,
            storage,
            warm_slot,
            transient,
        };

        Kind kind;
        Mark mark;
        /// Of the account, the slot or the transient slot.
        Index index;
    };

    void look_up(const Address& address);
    AccountEntry& named(const Address& address) { return state_->accounts_[index_of(address)]; }

    template <typename Entry>
        requires requires(Entry entry) { entry.origin; }
    Entry& read(Entry& entry) {
        if (entry.origin == Origin::unread) [[unlikely]] {
            state_->fetch(entry);
        }
        return entry;
    }

    /// Creates the account if it is absent.
    AccountEntry& write(AccountEntry& account) {
        if (!read(account).exists) {
            account.exists = true;
            record(Change::Kind::existence, state_->accounts_.index_of(account));
        }
        return account;
    }

    /// Says whether the mark is new.
    bool mark(AccountEntry& account, Mark mark) {
        if ((account.marks & mark) != 0) return false;
        account.marks |= mark;
        record(Change::Kind::mark, state_->accounts_.index_of(account), mark);
        return true;
    }

    void record(Change::Kind kind, Index index, Mark mark = unmarked) {
        journal_.push_back({kind, mark, index});
    }
    void replace(Change::Kind kind, Index index, Word& place, const Word& value);
    Word take_old_word();
    void undo(const Change& change);
    [[nodiscard]] Index find_transient(Index account, const Word& key) const;

    /// Serves until another is set.
    State first_state_;
    State* state_ = &first_state_;
    Address last_address_;
    Index last_index_ = no_index;

    std::vector<Change> journal_;
    /// What the changes in the journal replaced, in the same order.
    std::vector<Word> old_words_;
    std::vector<SharedCode> old_codes_;

    Table<TransientSlot> transient_;
    std::vector<Address> touched_;
    std::vector<Address> doomed_;
    std::vector<Log> logs_;
    Arena log_data_;
    Natural refund_;
};

}  // namespace assay::evm
