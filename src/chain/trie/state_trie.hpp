// The trie of accounts, and a trie of storage under each of them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/bytes.hpp"
#include "base/word.hpp"
#include "chain/trie/node_set.hpp"
#include "chain/trie/trie.hpp"
#include "evm/state.hpp"

namespace assay::chain {

struct AccountLeaf {
    uint64_t nonce = 0;
    Word balance;
    Hash storage_root;
    Hash code_hash;
};

/// The changes that a state has noted, kept while it forgets them.
struct ChangeSet {
    std::vector<evm::Index> accounts;
    std::vector<evm::Index> slots;
    /// Accounts whose earlier storage is gone.
    std::vector<evm::Index> wiped;

    /// As if all of the state were new.
    static ChangeSet whole(const evm::State& state);

    /// Adds those that the state notes now.
    void note(const evm::State& state);
    /// The same, and makes it forget them.
    void take(evm::State& state);
    void drop_repeats();
};

/// Its functions throw as those of Trie do.
class StateTrie {
public:
    /// The nodes must outlive it.
    StateTrie(const Hash& root, const NodeSet& nodes) : nodes_(nodes), accounts_(root, nodes) {}

    std::optional<AccountLeaf> account(const Address& address);
    Word storage(const Address& address, const Word& key);

    /// Takes the listed accounts and slots from the state, and returns the new root.
    Hash update(const evm::State& state, const ChangeSet& changes);

private:
    Trie& storage_of(const Address& address);
    /// Unlike that, this makes no trie for an account whose storage was never opened.
    Hash storage_root_of(const Address& address);
    void update_storage(const evm::State& state, std::span<const evm::Index> slots);

    const NodeSet& nodes_;
    Trie accounts_;
    std::unordered_map<Address, Trie> storage_;
};

/// The root of a state that holds all accounts and slots, as that state changes.
class RunningRoot {
public:
    /// Hashes all of the state at first, and later only its changes, which it makes it forget.
    Hash update(evm::State& state);
    /// Of an account that existed at the last update.
    Hash storage_root(const Address& address) { return trie_.account(address)->storage_root; }

private:
    NodeSet no_nodes_;
    StateTrie trie_{empty_trie_root(), no_nodes_};
    bool has_begun_ = false;
};

/// The same, for one use.
Hash state_root(const evm::State& state);

}  // namespace assay::chain
