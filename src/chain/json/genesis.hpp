// A chain's configuration, in geth's format.
#pragma once

#include "chain/json/json.hpp"
#include "chain/schedule.hpp"
#include "evm/state.hpp"

namespace assay::chain {

struct Genesis {
    Header header;
    evm::State state;
};

/// The first block and its state, with geth's defaults for what the file leaves out.
Genesis read_genesis(const Json& json, Schedule schedule);

/// Reads the `config` of a genesis file.
Schedule read_schedule(const Json& config);

/// Reads one entry of a `blobSchedule` into the rules.
void read_blob_parameters(const Json& parameters, evm::Rules& rules);

}  // namespace assay::chain
