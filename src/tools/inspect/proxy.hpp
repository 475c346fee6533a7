// Whether an account forwards calls to other code, found by making one.
#pragma once

#include <optional>
#include <string>

#include "evm/evm.hpp"

namespace assay::inspect {

struct Proxy {
    /// "EIP-1967", "EIP-1167", "Safe", "custom"
    std::string kind;
    /// Nothing if it lies in state that is not at hand.
    std::optional<Address> target{};
    /// The slot that holds the target, or its beacon.
    std::optional<Word> slot{};
};

/// The EVM must have its rules and block, and is left without a state.
std::optional<Proxy> find_proxy(evm::Evm& evm, evm::Source& state, const Address& account);

/// The proxy's target, or else the account itself.
inline Address implementation_of(evm::Evm& evm, evm::Source& state, const Address& account) {
    return find_proxy(evm, state, account).value_or(Proxy{}).target.value_or(account);
}

/// For code that is at no address.
std::optional<Proxy> find_proxy(ByteView code);

}  // namespace assay::inspect
