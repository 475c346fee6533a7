// Runs changed code beside the real chain. Each transaction starts from the real state before it,
// so no change builds on another, and the result does not depend on where a replay began.
#pragma once

#include <map>

#include "chain/replay/history.hpp"
#include "evm/evm.hpp"
#include "hooks/recorder.hpp"

namespace assay::hooks {

using Overrides = std::map<Address, evm::SharedCode>;

/// A state in which some accounts have other code. Both arguments must outlive it.
class OverriddenState final : public evm::Source {
public:
    OverriddenState(evm::Source& real, const Overrides& overrides)
        : real_(real), overrides_(overrides) {}

    std::optional<evm::Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override {
        return real_.storage(address, key);
    }

private:
    evm::Source& real_;
    const Overrides& overrides_;
};

/// One transaction, run on a state that it leaves as it was.
struct Rehearsal {
    /// Why it is invalid; then the rest is empty.
    evm::Exit rejection = evm::Exit::none;
    /// Its logs last until the EVM enters a block.
    evm::Receipt receipt;
    Trace trace;
    /// Of one step.
    chain::StateHistory history;
};

/// The EVM must have its rules and block, and is left without a state. The outermost call is lent
/// `extra_gas`, for which the sender pays only up to the transaction's own limit.
Rehearsal rehearse(evm::Evm& evm, evm::Source& before, const evm::Transaction& transaction,
                   uint64_t extra_gas = 0);

}  // namespace assay::hooks
