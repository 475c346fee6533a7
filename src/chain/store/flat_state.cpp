#include "chain/store/flat_state.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/hex.hpp"
#include "base/rlp.hpp"
#include "chain/source_error.hpp"
#include "chain/store/layout.hpp"

namespace assay::chain {

evm::Index FlatState::find(const Address& address) {
    const uint32_t hash = evm::table_hash(to_word(address));
    const evm::Index found = accounts_.find(
        hash, [&](const AccountRecord& record) { return record.address == address; });
    if (found != evm::no_index) return found;
    AccountRecord record{.address = address};
    const ByteView value =
        database_ != nullptr ? database_->get(layout::account_key(address)) : ByteView{};
    if (!value.empty()) {
        const layout::StoredAccount stored = layout::decode_account(value);
        record.exists = true;
        record.may_have_storage = stored.may_have_storage;
        record.account = {stored.nonce, stored.balance, code_of(stored.code_hash)};
    }
    return accounts_.add(hash, std::move(record));
}

evm::SharedCode FlatState::code_of(const Hash& hash) {
    if (hash == crypto::empty_keccak256) return nullptr;
    if (const auto found = codes_.find(hash); found != codes_.end()) return found->second;
    const ByteView code = database_->get(layout::code_key(hash));
    // The state root covers only the hash.
    if (crypto::keccak256(code) != hash)
        throw SourceError("the store has lost the code " + to_hex(hash));
    code_bytes_ += code.size() + (2 * evm::code_padding);
    return codes_[hash] = evm::make_code(code, hash);
}

evm::Index FlatState::find_slot(evm::Index owner, const Word& key, bool reads) {
    const AccountRecord& record = accounts_[owner];
    const uint32_t hash = evm::table_hash(key, owner);
    const evm::Index found = slots_.find(hash, [&](const SlotRecord& slot) {
        return slot.key == key && slot.owner == owner && slot.life == record.life;
    });
    if (found != evm::no_index) return found;
    SlotRecord slot{.key = key, .owner = owner, .life = record.life};
    if (reads && database_ != nullptr && record.may_have_storage && !record.is_wiped) {
        const ByteView value = database_->get(layout::slot_key(record.address, key));
        if (!value.empty()) slot.value = rlp::Reader(value).word();
    }
    return slots_.add(hash, slot);
}

std::optional<evm::Account> FlatState::account(const Address& address) {
    const AccountRecord& record = accounts_[find(address)];
    if (!record.exists) return std::nullopt;
    evm::Account account = record.account;
    // Only an account with no code and no nonce is asked this, by a creation. Code is what could
    // clear its storage, so the flag is exact then.
    account.has_unlisted_storage = record.may_have_storage;
    return account;
}

Word FlatState::storage(const Address& address, const Word& key) {
    return slots_[find_slot(find(address), key, true)].value;
}

void FlatState::apply(const evm::State& state, const ChangeSet& changes) {
    for (const evm::Index index : changes.wiped) {
        AccountRecord& record = accounts_[find(state.accounts()[index].address)];
        record.is_wiped = record.is_wiped || record.may_have_storage;
        record.may_have_storage = false;
        ++record.life;
    }
    for (const evm::Index index : changes.accounts) {
        const evm::AccountEntry& entry = state.accounts()[index];
        const evm::Index place = find(entry.address);
        AccountRecord& record = accounts_[place];
        record.exists = entry.exists;
        record.account = {entry.nonce, entry.balance, entry.code};
        if (!std::exchange(record.is_unwritten, true)) unwritten_accounts_.push_back(place);
        if (!entry.code) continue;
        const auto [known, is_new] = codes_.emplace(entry.code->hash(), entry.code);
        record.account.code = known->second;
        if (!is_new) continue;
        unwritten_codes_.push_back(entry.code);
        code_bytes_ += entry.code_bytes().size() + (2 * evm::code_padding);
    }
    for (const evm::Index index : changes.slots) {
        const evm::SlotEntry& entry = state.slots()[index];
        const evm::Index owner = find(state.accounts()[entry.account].address);
        const evm::Index place = find_slot(owner, entry.key, false);
        slots_[place].value = entry.value;
        if (!entry.value.is_zero()) accounts_[owner].may_have_storage = true;
        if (!std::exchange(slots_[place].is_unwritten, true)) unwritten_slots_.push_back(place);
    }
}

void FlatState::collect(WriteSet& writes) const {
    Bytes value;
    std::set<Bytes> rewritten;
    for (const evm::Index index : unwritten_slots_) {
        const SlotRecord& slot = slots_[index];
        const AccountRecord& owner = accounts_[slot.owner];
        if (slot.life != owner.life) continue;
        value.clear();
        if (!slot.value.is_zero()) rlp::encode(value, slot.value);
        const Bytes key = layout::slot_key(owner.address, slot.key);
        writes.add(key, value);
        if (owner.is_wiped) rewritten.insert(key);
    }
    for (const evm::Index index : unwritten_accounts_) {
        const AccountRecord& record = accounts_[index];
        const evm::Account& account = record.account;
        const Bytes key = layout::account_key(record.address);
        value.clear();
        if (record.exists)
            layout::encode(value, {account.nonce, account.balance, account.code_hash(),
                                   record.may_have_storage});
        writes.add(key, value);
        if (!record.is_wiped) continue;
        database_->snapshot()->scan(key, {}, [&](ByteView old, ByteView /*value*/) {
            if (old.size() > key.size() && !rewritten.contains(to_bytes(old))) writes.add(old, {});
            return true;
        });
    }
    for (const evm::SharedCode& code : unwritten_codes_)
        writes.add(layout::code_key(code->hash()), code->bytes());
}

void FlatState::mark_written() {
    for (const evm::Index index : unwritten_accounts_)
        accounts_[index].is_unwritten = accounts_[index].is_wiped = false;
    for (const evm::Index index : unwritten_slots_) slots_[index].is_unwritten = false;
    unwritten_accounts_.clear();
    unwritten_slots_.clear();
    unwritten_codes_.clear();
}

void FlatState::forget() {
    accounts_.clear();
    slots_.clear();
    codes_.clear();
    code_bytes_ = 0;
}

size_t FlatState::bytes() const {
    // Up to six buckets of eight bytes for each entry, and its index while it is unwritten.
    constexpr size_t overhead = 52;
    return (accounts_.entries().size() * (sizeof(AccountRecord) + overhead)) +
           (slots_.entries().size() * (sizeof(SlotRecord) + overhead)) + code_bytes_;
}

}  // namespace assay::chain
