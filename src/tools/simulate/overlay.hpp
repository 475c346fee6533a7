#pragma once

#include <map>
#include <set>

#include "chain/replay/history.hpp"

namespace assay::simulate {

/// What the user says an account holds. The rest of it stays as it is.
struct Override {
    Address address;
    std::optional<Word> balance{};
    std::optional<uint64_t> nonce{};
    std::optional<Bytes> code{};
    std::map<Word, Word> storage{};
};

/// Changes laid over a state, which must outlive them.
class Overlay final : public evm::Source {
public:
    explicit Overlay(evm::Source* below) : below_(below) {}

    std::optional<evm::Account> account(const Address& address) override {
        const auto found = accounts_.find(address);
        return found != accounts_.end() ? found->second : below_->account(address);
    }

    Word storage(const Address& address, const Word& key) override {
        if (const auto slots = storage_.find(address); slots != storage_.end()) {
            const auto found = slots->second.find(key);
            if (found != slots->second.end()) return found->second;
        }
        return wiped_.contains(address) ? Word{} : below_->storage(address, key);
    }

    void apply(const chain::StateChanges& changes) {
        for (const chain::AccountChange& change : changes.accounts) {
            accounts_[change.address] = change.after;
            if (!change.is_wiped) continue;
            wiped_.insert(change.address);
            storage_.erase(change.address);
        }
        for (const chain::SlotChange& change : changes.slots) {
            storage_[change.address][change.key] = change.after;
        }
    }

    void apply(const Override& given) {
        evm::Account changed = account(given.address).value_or(evm::Account{});
        changed.balance = given.balance.value_or(changed.balance);
        changed.nonce = given.nonce.value_or(changed.nonce);
        if (given.code) changed.code = evm::make_code(*given.code);
        accounts_[given.address] = changed;
        for (const auto& [key, value] : given.storage) storage_[given.address][key] = value;
    }

private:
    evm::Source* below_;
    std::map<Address, std::optional<evm::Account>> accounts_;
    std::map<Address, std::map<Word, Word>> storage_;
    std::set<Address> wiped_;
};

}  // namespace assay::simulate
