// Accounts and their storage, in two flat tables. Execution changes them in place.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "base/word.hpp"
#include "evm/code.hpp"
#include "evm/table.hpp"

namespace assay::evm {

struct Account {
    uint64_t nonce = 0;
    Word balance;
    SharedCode code;
    /// Whether it has storage beyond the slots that the State holds, which EIP-7610 asks.
    bool has_unlisted_storage = false;

    [[nodiscard]] ByteView code_bytes() const { return code ? code->bytes() : ByteView{}; }
    [[nodiscard]] const Hash& code_hash() const;
};

/// Where a State finds what it was not given. It is asked for each account and slot at most once.
class Source {
public:
    virtual ~Source() = default;
    virtual std::optional<Account> account(const Address& address) = 0;
    virtual Word storage(const Address& address, const Word& key) = 0;
};

/// How an entry came by its first value.
enum class Origin : uint8_t {
    /// It has none: it was named, as in an access list, and never read.
    unread,
    /// It was set before execution, or is a slot of storage that had been wiped.
    given,
    /// Execution asked for it. It came from the Source, or was taken as absent if there is none.
    fetched,
};

struct AccountEntry : Account {
    Address address;
    Origin origin = Origin::unread;
    /// An account that does not exist reads as an empty one.
    bool exists = false;
    /// Whether it is among State::changed_accounts.
    bool is_changed = false;
    /// Whether it was deleted, with all its storage, since State::forget_changes. It may exist
    /// anew.
    bool is_wiped = false;
    /// Whether it was ever deleted, so that the Source's storage is no longer its own.
    bool is_detached = false;
    /// What the running transaction has noted about it.
    uint8_t marks = 0;
    Index newest_slot = no_index;
};

struct SlotEntry {
    Word key;
    Index account = no_index;
    /// The next older slot of the same account.
    Index older = no_index;
    Origin origin = Origin::unread;
    /// Whether it is among State::changed_slots.
    bool is_changed = false;
    bool is_warm = false;
    Word value;
    /// The value when the running transaction began.
    Word original;
};

/// A copy is a snapshot, and shares only code and the Source. Copy or set between transactions.
class State {
public:
    State() = default;
    /// The source must outlive the state and its copies.
    explicit State(Source& source) : source_(&source) {}

    // These fill the state, and do not count as changes.
    void set_account(const Address& address, Account account);
    /// Creates the account if need be.
    void set_storage(const Address& address, const Word& key, const Word& value);

    // These look only at what the state holds, and never ask the Source.
    /// Null unless the account exists.
    [[nodiscard]] const AccountEntry* account(const Address& address) const;
    [[nodiscard]] Word storage(const Address& address, const Word& key) const;
    /// Null unless its value was given or read. The account need not exist.
    [[nodiscard]] const AccountEntry* known_account(const Address& address) const;
    [[nodiscard]] const SlotEntry* known_slot(const Address& address, const Word& key) const;

    /// All that was set or named, with accounts that do not exist and slots that hold zero.
    [[nodiscard]] std::span<const AccountEntry> accounts() const { return accounts_.entries(); }
    [[nodiscard]] std::span<const SlotEntry> slots() const { return slots_.entries(); }

    template <typename Visit>
    void for_each_slot(const AccountEntry& account, Visit visit) const {
        for (Index slot = account.newest_slot; slot != no_index; slot = slots_[slot].older) {
            visit(slots_[slot]);
        }
    }

    /// Indices into accounts() of those that may have changed, in themselves or in their storage.
    [[nodiscard]] std::span<const Index> changed_accounts() const { return changed_accounts_; }
    /// Indices into slots() of those that some transaction left changed, other than by a wipe.
    [[nodiscard]] std::span<const Index> changed_slots() const { return changed_slots_; }
    void forget_changes();
    /// Drops all but the Source.
    void clear();

private:
    friend class Speculation;
    friend class World;

    [[nodiscard]] Index find_account(const Address& address) const {
        const Word key = to_word(address);
        return accounts_.find(table_hash(key), [&](const AccountEntry& entry) {
            return to_word(entry.address) == key;
        });
    }

    [[nodiscard]] Index find_slot(Index account, const Word& key) const {
        return slots_.find(table_hash(key, account), [&](const SlotEntry& entry) {
            return entry.key == key && entry.account == account;
        });
    }

    // These find an entry, or add one that is unread.
    Index name_account(const Address& address) {
        const Index found = find_account(address);
        return found != no_index ? found : add_account(address);
    }
    Index name_slot(Index account, const Word& key) {
        const Index found = find_slot(account, key);
        return found != no_index ? found : add_slot(account, key);
    }

    Index add_account(const Address& address);
    Index add_slot(Index account, const Word& key);
    void fetch(AccountEntry& entry);
    void fetch(SlotEntry& entry);
    void destroy(AccountEntry& entry);
    void note_change(AccountEntry& entry);
    void note_change(SlotEntry& entry);

    Table<AccountEntry> accounts_;
    Table<SlotEntry> slots_;
    std::vector<Index> changed_accounts_;
    std::vector<Index> changed_slots_;
    Source* source_ = nullptr;
};

}  // namespace assay::evm
