#pragma once

#include <map>
#include <sstream>
#include <string>

#include "base/hex.hpp"
#include "sandbox.hpp"

namespace assay::testing {

/// All that a run leaves behind, but for the reason why it failed.
inline std::string effects(const Sandbox& box, const evm::Outcome& outcome) {
    std::ostringstream out;
    const bool halted = outcome.exit != evm::Exit::success && outcome.exit != evm::Exit::revert;
    out << (halted ? "halt" : name_of(outcome.exit)) << ' ' << outcome.gas_left << ' '
        << to_hex(outcome.output);
    for (const evm::Log& log : outcome.logs) {
        out << "\nlog " << log.address << ' ' << to_hex(log.data);
        for (const Word& topic : log.topics) out << ' ' << topic;
    }
    std::map<std::pair<Address, Word>, Word> storage;
    for (const evm::SlotEntry& slot : box.state.slots()) {
        const Address& owner = box.state.accounts()[slot.account].address;
        if (slot.value != 0) storage[{owner, slot.key}] = slot.value;
    }
    for (const auto& [place, value] : storage) {
        out << '\n' << place.first << '[' << place.second << "] = " << value;
    }
    std::map<Address, const evm::AccountEntry*> accounts;
    for (const evm::AccountEntry& account : box.state.accounts()) {
        if (account.exists) accounts[account.address] = &account;
    }
    for (const auto& [address, account] : accounts) {
        out << '\n' << address << account->nonce << account->balance << account->code_hash();
    }
    return out.str();
}

}  // namespace assay::testing
