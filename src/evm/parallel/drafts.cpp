#include "evm/parallel/drafts.hpp"

#include <algorithm>
#include <utility>

namespace assay::evm {
namespace {

uint32_t hash_of(const Word& owner, const Word& key) { return table_hash(key, table_hash(owner)); }

Index find(const auto& table, const Word& owner, const Word& key) {
    return table.find(hash_of(owner, key),
                      [&](const auto& draft) { return draft.key == key && draft.owner == owner; });
}

}  // namespace

template <typename Value>
void Drafts::put(Table<Draft<Value>>& table, Draft<Value> draft) {
    const Index found = find(table, draft.owner, draft.key);
    if (found == no_index) {
        const uint32_t hash = hash_of(draft.owner, draft.key);
        table.add(hash, std::move(draft));
    } else if (table[found].task <= draft.task) {
        table[found] = std::move(draft);
    }
}

template <typename Value>
const Value* Drafts::get(const Table<Draft<Value>>& table, const Address& address, const Word& key,
                         size_t reader) const {
    if (end_ == 0 || reader == first_open_) return nullptr;
    const Index found = find(table, to_word(address), key);
    if (found == no_index) return nullptr;
    const Draft<Value>& draft = table[found];
    return first_open_ <= draft.task && draft.task < reader ? &draft.value : nullptr;
}

void Drafts::add(const State& written, size_t task) {
    end_ = std::max(end_, task + 1);
    for (const Index index : written.changed_accounts()) {
        const AccountEntry& entry = written.accounts()[index];
        // Of a contract, little but the storage changes in a way that others rely on.
        if (entry.code) continue;
        const auto account = entry.exists ? std::optional<Account>{entry} : std::nullopt;
        put(accounts_, {to_word(entry.address), {}, task, account});
    }
    for (const Index index : written.changed_slots()) {
        const SlotEntry& slot = written.slots()[index];
        const Address& owner = written.accounts()[slot.account].address;
        put(slots_, {to_word(owner), slot.key, task, slot.value});
    }
}

void Drafts::set_first_open(size_t task) {
    if (end_ != 0 && task >= end_) clear();
    first_open_ = task;
}

void Drafts::clear() {
    accounts_.clear();
    slots_.clear();
    first_open_ = end_ = 0;
}

const std::optional<Account>* Drafts::account(const Address& address, size_t reader) const {
    return get(accounts_, address, {}, reader);
}

const Word* Drafts::storage(const Address& address, const Word& key, size_t reader) const {
    return get(slots_, address, key, reader);
}

}  // namespace assay::evm
