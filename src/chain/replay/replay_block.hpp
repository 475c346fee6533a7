#pragma once

#include "chain/replay/block_file.hpp"
#include "chain/replay/result.hpp"
#include "chain/replay/witness.hpp"
#include "chain/schedule.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Executes a block on its pre-state, and checks all that the file and the witness allow.
/// The witness may be null. The EVM is left without a valid state.
BlockResult replay_block(evm::Evm& evm, BlockFile file, const Witness* witness,
                         const Schedule& schedule);

}  // namespace assay::chain
