#pragma once

#include <string>

#include "chain/replay/block_file.hpp"
#include "chain/replay/block_run.hpp"
#include "chain/replay/known_state.hpp"
#include "chain/replay/witness.hpp"
#include "chain/schedule.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Where a block came from, and who watches it.
struct Surroundings {
    std::string source;
    /// For the state that a witness does not prove.
    StateTrust trust = StateTrust::from_file;
    // These may be null.
    Observer* observer = nullptr;
    WiderState* beyond = nullptr;
    const Header* parent = nullptr;
};

/// Executes a block on its pre-state, and checks all that the file and the witness allow.
/// The witness may be null. The EVM is left without a valid state.
Replayed replay_block(evm::Evm& evm, BlockFile file, const Witness* witness,
                      const Schedule& schedule, const Surroundings& surroundings = {});

}  // namespace assay::chain
