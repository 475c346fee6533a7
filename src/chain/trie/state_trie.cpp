#include "chain/trie/state_trie.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/rlp.hpp"
#include "chain/byte_strings.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

std::vector<evm::Index> indices_below(size_t count) {
    std::vector<evm::Index> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

/// Values to put under the hashes of their keys.
class Writes {
public:
    /// `encode` appends the value, or nothing to delete the key.
    template <typename Encode>
    void add(Trie& trie, ByteView key, const Encode& encode) {
        tries_.push_back(&trie);
        keys_.add([&](Bytes& out) { append(out, key); });
        values_.add(encode);
    }

    [[nodiscard]] std::vector<Trie*> distinct_tries() const {
        std::vector<Trie*> tries = tries_;
        std::ranges::sort(tries);
        tries.erase(std::ranges::unique(tries).begin(), tries.end());
        return tries;
    }

    void apply() const {
        const std::vector<Hash> hashed_keys = keys_.hashes();
        for (const bool deleting : {false, true}) {
            for (size_t i = 0; i < tries_.size(); ++i) {
                if (values_[i].empty() == deleting) tries_[i]->put(hashed_keys[i], values_[i]);
            }
        }
    }

private:
    std::vector<Trie*> tries_;
    ByteStrings keys_;
    ByteStrings values_;
};

}  // namespace

ChangeSet ChangeSet::whole(const evm::State& state) {
    return {.accounts = indices_below(state.accounts().size()),
            .slots = indices_below(state.slots().size())};
}

void ChangeSet::note(const evm::State& state) {
    for (const evm::Index index : state.changed_accounts()) {
        accounts.push_back(index);
        if (state.accounts()[index].is_wiped) wiped.push_back(index);
    }
    slots.insert(slots.end(), state.changed_slots().begin(), state.changed_slots().end());
}

void ChangeSet::take(evm::State& state) {
    note(state);
    state.forget_changes();
}

void ChangeSet::drop_repeats() {
    for (std::vector<evm::Index>* indices : {&accounts, &slots, &wiped}) {
        std::ranges::sort(*indices);
        indices->erase(std::ranges::unique(*indices).begin(), indices->end());
    }
}

std::optional<AccountLeaf> StateTrie::account(const Address& address) {
    const ByteView leaf = accounts_.get(crypto::keccak256(address));
    if (leaf.empty()) return std::nullopt;
    rlp::Reader fields = rlp::read_list(leaf);
    const AccountLeaf account{fields.uint64(), fields.word(), fields.hash(), fields.hash()};
    fields.finish();
    return account;
}

Trie& StateTrie::storage_of(const Address& address) {
    if (const auto found = storage_.find(address); found != storage_.end()) return found->second;
    const std::optional<AccountLeaf> leaf = account(address);
    const Hash root = leaf ? leaf->storage_root : empty_trie_root();
    return storage_.try_emplace(address, root, nodes_).first->second;
}

Hash StateTrie::storage_root_of(const Address& address) {
    if (const auto found = storage_.find(address); found != storage_.end())
        return found->second.root();
    const std::optional<AccountLeaf> leaf = account(address);
    return leaf ? leaf->storage_root : empty_trie_root();
}

Word StateTrie::storage(const Address& address, const Word& key) {
    const ByteView leaf = storage_of(address).get(crypto::keccak256(to_hash(key)));
    return leaf.empty() ? Word{} : rlp::Reader(leaf).word();
}

void StateTrie::update_storage(const evm::State& state, std::span<const evm::Index> slots) {
    Writes writes;
    for (const evm::Index index : slots) {
        const evm::SlotEntry& slot = state.slots()[index];
        const evm::AccountEntry& owner = state.accounts()[slot.account];
        if (!owner.exists) continue;
        writes.add(storage_of(owner.address), to_hash(slot.key), [&](Bytes& out) {
            if (!slot.value.is_zero()) rlp::encode(out, slot.value);
        });
    }
    writes.apply();
    Trie::hash_all(writes.distinct_tries());
}

Hash StateTrie::update(const evm::State& state, const ChangeSet& changes) {
    for (const evm::Index index : changes.wiped) {
        const evm::AccountEntry& account = state.accounts()[index];
        storage_.erase(account.address);
        storage_.try_emplace(account.address);
    }
    update_storage(state, changes.slots);
    Writes writes;
    for (const evm::Index index : changes.accounts) {
        const evm::AccountEntry& account = state.accounts()[index];
        writes.add(accounts_, account.address, [&](Bytes& out) {
            if (!account.exists) return;
            const Hash storage_root = storage_root_of(account.address);
            rlp::encode_list(out, account.nonce, account.balance, storage_root,
                             account.code_hash());
        });
    }
    writes.apply();
    return accounts_.root();
}

Hash RunningRoot::update(evm::State& state) {
    ChangeSet changes;
    changes.take(state);
    return trie_.update(state, std::exchange(has_begun_, true) ? changes : ChangeSet::whole(state));
}

Hash state_root(const evm::State& state) {
    const NodeSet no_nodes;
    StateTrie trie(empty_trie_root(), no_nodes);
    return trie.update(state, ChangeSet::whole(state));
}

}  // namespace assay::chain
