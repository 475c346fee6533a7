// Sequential replay: blocks that bring no state run one after another from the genesis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "chain/json/genesis.hpp"
#include "chain/replay/replay.hpp"

namespace assay::chain {

struct StoreOptions {
    /// With none, the state is in memory and every block's state root is checked.
    std::optional<std::filesystem::path> folder;
    size_t memory = size_t{2} << 30U;
    /// With a folder, the state root is checked at each multiple of this, and at the last block.
    uint64_t root_interval = 100'000;
};

/// The files are era1 or RLP exports, in any order. It stops at the first block that fails.
/// Throws InputError.
ReplayResult replay_chain(std::span<const std::filesystem::path> files, const Genesis& genesis,
                          const ReplayOptions& options, const StoreOptions& store);

}  // namespace assay::chain
