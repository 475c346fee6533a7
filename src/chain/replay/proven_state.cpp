#include "chain/replay/proven_state.hpp"

#include <utility>

#include "base/hex.hpp"

namespace assay::chain {
namespace {

/// Something listed that the nodes do not reach is left out, which does no harm unless it is read.
void unless_missing(const auto& action) {
    try {
        action();
    } catch (const MissingNode&) {
        return;
    }
}

std::string slot_name(const Word& key) { return ".storage." + to_hex(to_hash(key)); }

}  // namespace

ProvenState::ProvenState(const evm::State& listed, const Hash& root, const NodeSet& nodes,
                         std::vector<Mismatch>& mismatches)
    : trie_(root, nodes), mismatches_(mismatches) {
    for (const evm::AccountEntry& entry : listed.accounts()) {
        unless_missing([&] { admit(entry); });
        if (state_.account(entry.address) == nullptr) continue;
        listed.for_each_slot(entry, [&](const evm::SlotEntry& slot) {
            unless_missing([&] { admit(entry.address, slot); });
        });
    }
}

void ProvenState::differ(const Address& address, const std::string& part, std::string stated,
                         std::string proven) {
    mismatches_.emplace_back("prestate." + to_hex(address) + part, std::move(stated),
                             std::move(proven));
}

void ProvenState::admit(const evm::AccountEntry& listed) {
    const Address& address = listed.address;
    const std::optional<AccountLeaf> leaf = trie_.account(address);
    if (!leaf) {
        // geth's tracer lists an account that does not exist as an empty one.
        if (listed.nonce != 0 || !listed.balance.is_zero() || listed.code) {
            differ(address, "", "an account", "no account");
        }
        return;
    }
    if (listed.nonce != leaf->nonce) {
        differ(address, ".nonce", std::to_string(listed.nonce), std::to_string(leaf->nonce));
    }
    if (listed.balance != leaf->balance) {
        differ(address, ".balance", to_hex(listed.balance), to_hex(leaf->balance));
    }
    if (listed.code_hash() != leaf->code_hash) {
        differ(address, ".code", "hash " + to_hex(listed.code_hash()),
               "hash " + to_hex(leaf->code_hash));
    }
    state_.set_account(address, {.nonce = listed.nonce,
                                 .balance = listed.balance,
                                 .code = listed.code,
                                 .has_unlisted_storage = leaf->storage_root != empty_trie_root()});
}

void ProvenState::admit(const Address& address, const evm::SlotEntry& listed) {
    const Word value = trie_.storage(address, listed.key);
    if (listed.value != value) {
        differ(address, slot_name(listed.key), to_hex(listed.value), to_hex(value));
    }
    state_.set_storage(address, listed.key, value);
}

std::optional<evm::Account> ProvenState::account(const Address& address) {
    if (trie_.account(address)) differ(address, "", "no account", "an account");
    return std::nullopt;
}

Word ProvenState::storage(const Address& address, const Word& key) {
    const Word value = trie_.storage(address, key);
    if (!value.is_zero()) differ(address, slot_name(key), "not listed", to_hex(value));
    return value;
}

Hash ProvenState::root() {
    return trie_.update(state_, state_.changed_accounts(), state_.changed_slots());
}

}  // namespace assay::chain
