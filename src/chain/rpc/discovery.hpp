// What a block reads is known only by running it. A trial run takes what is not at hand as empty
// and notes it, so that all of that can be fetched in one batch before the next trial.
#pragma once

#include "chain/rpc/proofs.hpp"
#include "chain/schedule.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// A state of which some is at hand, and the rest is slow to read.
class SlowState : public evm::Source {
public:
    /// With no key, of the account itself.
    virtual bool is_at_hand(const Address& address, const Word* key) = 0;
    virtual void prefetch(const Places& places) = 0;
};

/// Runs the block, whose senders are recovered, and returns the state that it leaves, which is only
/// to be looked at. That run made no guess.
evm::State discover_reads(evm::Evm& evm, const Block& block, const Schedule& schedule,
                          SlowState& state);

}  // namespace assay::chain
