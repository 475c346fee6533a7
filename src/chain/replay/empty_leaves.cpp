// Each place that the block named must hold the right value in the later trie. All those places are
// then overwritten alike in both tries, whose roots agree only if nothing else has changed.
#include "chain/replay/empty_leaves.hpp"

#include <algorithm>
#include <array>

#include "chain/trie/state_trie.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

class Masked {
public:
    Masked(const Hash& before, const Hash& after, const NodeSet& nodes)
        : before_(before, nodes), after_(after, nodes) {}

    void mask(ByteView key) {
        constexpr std::array<uint8_t, 1> mark{1};
        for (Trie* trie : {&before_, &after_}) trie->put(crypto::keccak256(key), mark);
    }
    bool agree() { return before_.root() == after_.root(); }

private:
    Trie before_;
    Trie after_;
};

}  // namespace

bool differs_only_by_empty_leaves(const evm::State& executed, const Hash& before, const Hash& after,
                                  const NodeSet& nodes) {
    if (!nodes.find(after)) return false;
    const AccountLeaf none{.storage_root = empty_trie_root(), .code_hash = crypto::empty_keccak256};
    StateTrie earlier(before, nodes);
    StateTrie later(after, nodes);
    Masked accounts(before, after, nodes);
    const auto is_right = [&](const evm::AccountEntry& account) {
        const AccountLeaf old = earlier.account(account.address).value_or(none);
        const AccountLeaf stated = later.account(account.address).value_or(none);
        const AccountLeaf right =
            account.origin == evm::Origin::unread
                ? old
                : AccountLeaf{account.nonce, account.balance, {}, account.code_hash()};
        bool is_same = stated.nonce == right.nonce && stated.balance == right.balance &&
                       stated.code_hash == right.code_hash;
        Masked storage(account.is_detached ? none.storage_root : old.storage_root,
                       stated.storage_root, nodes);
        executed.for_each_slot(account, [&](const evm::SlotEntry& slot) {
            const bool is_untouched = slot.origin == evm::Origin::unread && !account.is_detached;
            const Word value =
                is_untouched ? earlier.storage(account.address, slot.key) : slot.value;
            is_same = is_same && later.storage(account.address, slot.key) == value;
            storage.mask(to_hash(slot.key));
        });
        accounts.mask(account.address);
        return is_same && storage.agree();
    };
    try {
        return std::ranges::all_of(executed.accounts(), is_right) && accounts.agree();
    } catch (const MissingNode&) {
        return false;
    }
}

}  // namespace assay::chain
