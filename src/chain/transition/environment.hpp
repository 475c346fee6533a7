// The `env` of a state transition: the block to build, and what is known of its parent.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "chain/json/json.hpp"
#include "chain/printed_rules.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

struct Environment {
    evm::Header header{};
    evm::Rules rules{};
    /// Whether the header has one, which the file may give it before its fork does.
    bool has_base_fee = false;
    /// Whether the fork has blobs and the file speaks of them.
    bool has_blob_gas = false;
    std::map<uint64_t, Hash> block_hashes;
    std::vector<OmmerReward> ommers;
    std::vector<evm::Withdrawal> withdrawals;
};

/// Derives from the parent the difficulty, base fee and excess blob gas that are not given.
Environment read_environment(evm::Evm& evm, const Json& json, const Schedule& schedule);

}  // namespace assay::chain
