// A chain's configuration, in geth's format.
#pragma once

#include "chain/json/json.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

/// Reads the `config` of a genesis file.
Schedule read_schedule(const Json& config);

/// Reads one entry of a `blobSchedule` into the rules.
void read_blob_parameters(const Json& parameters, evm::Rules& rules);

}  // namespace assay::chain
