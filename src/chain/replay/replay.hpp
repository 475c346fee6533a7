#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "chain/replay/result.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

struct ReplayOptions {
    Schedule schedule = mainnet_schedule();
    /// A folder whose files are named after the numbers of their blocks.
    std::optional<std::filesystem::path> witnesses;
    unsigned jobs = 1;
    /// Called as each block ends, by one thread at a time.
    std::function<void(const BlockResult&)> on_block;
    /// Whether the transactions of each block also run side by side, on at least two threads.
    bool is_parallel = false;
    bool finds_conflicts = false;
};

/// Each file brings its own pre-state, so blocks run side by side. Throws InputError.
ReplayResult replay_files(std::span<const std::filesystem::path> files,
                          const ReplayOptions& options);

}  // namespace assay::chain
