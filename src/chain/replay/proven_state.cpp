#include "chain/replay/proven_state.hpp"

#include <utility>
#include <vector>

#include "base/hex.hpp"

namespace assay::chain {
namespace {

/// Whether the nodes reach all that the action reads.
bool is_covered(const auto& action) {
    try {
        action();
        return true;
    } catch (const MissingNode&) {
        return false;
    }
}

std::string place(const Address& address) { return "prestate." + to_hex(address); }

std::string place(const Address& address, const Word& key) {
    return place(address) + ".storage." + to_hex(to_hash(key));
}

}  // namespace

ProvenState::ProvenState(const evm::State& listed, const Hash& root, const NodeSet& nodes,
                         BlockResult& result)
    : listed_(listed), result_(result), trie_(root, nodes) {
    // What is not covered stays out of the state, which will ask for it if it is ever read.
    for (const evm::AccountEntry& entry : listed.accounts()) {
        if (!is_covered([&] { admit(entry); })) continue;
        listed.for_each_slot(entry, [&](const evm::SlotEntry& slot) {
            is_covered([&] { admit(entry.address, slot); });
        });
    }
}

void ProvenState::differ(std::string field, std::string stated, std::string proven) {
    result_.mismatches.emplace_back(std::move(field), std::move(stated), std::move(proven));
}

void ProvenState::admit(const evm::AccountEntry& listed) {
    const Address& address = listed.address;
    const std::optional<AccountLeaf> leaf = trie_.account(address);
    if (!leaf) {
        // geth's tracer lists an account that does not exist as an empty one.
        if (listed.nonce != 0 || !listed.balance.is_zero() || listed.code) {
            differ(place(address), "an account", "no account");
        }
        return;
    }
    if (listed.nonce != leaf->nonce) {
        differ(place(address) + ".nonce", std::to_string(listed.nonce),
               std::to_string(leaf->nonce));
    }
    if (listed.balance != leaf->balance) {
        differ(place(address) + ".balance", to_hex(listed.balance), to_hex(leaf->balance));
    }
    if (listed.code_hash() != leaf->code_hash) {
        differ(place(address) + ".code", "hash " + to_hex(listed.code_hash()),
               "hash " + to_hex(leaf->code_hash));
    }
    evm::Account account = static_cast<const evm::Account&>(listed);
    account.has_unlisted_storage = leaf->storage_root != empty_trie_root();
    state_.set_account(address, std::move(account));
}

void ProvenState::admit(const Address& address, const evm::SlotEntry& listed) {
    const Word value = trie_.storage(address, listed.key);
    if (listed.value != value)
        differ(place(address, listed.key), to_hex(listed.value), to_hex(value));
    // Setting a slot would create its account.
    if (state_.account(address) != nullptr) state_.set_storage(address, listed.key, value);
}

std::optional<evm::Account> ProvenState::account(const Address& address) {
    const auto check_absence = [&] {
        if (trie_.account(address)) differ(place(address), "no account", "an account");
    };
    if (is_covered(check_absence)) return std::nullopt;
    result_.unproved.push_back(place(address));
    if (const evm::Account* listed = listed_.account(address)) return *listed;
    assumed_absent_.insert(address);
    return std::nullopt;
}

Word ProvenState::storage(const Address& address, const Word& key) {
    Word value;
    if (!is_covered([&] { value = trie_.storage(address, key); })) {
        result_.unproved.push_back(place(address, key));
        return listed_.storage(address, key);
    }
    if (!value.is_zero()) differ(place(address, key), "not listed", to_hex(value));
    return value;
}

Hash ProvenState::root(ChangeSet changes) {
    std::erase_if(changes.accounts, [&](evm::Index index) {
        const evm::AccountEntry& account = state_.accounts()[index];
        return !account.exists && assumed_absent_.contains(account.address);
    });
    return trie_.update(state_, changes);
}

}  // namespace assay::chain
