#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "chain/replay/block_run.hpp"
#include "chain/replay/observer.hpp"
#include "chain/replay/result.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

/// What holds for every kind of source.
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
    /// Other blocks are left alone, unless their state is needed.
    BlockRange blocks;
    /// Where to write a block file for each block that verifies, from a source other than files.
    std::optional<std::filesystem::path> save;
    /// It stays the caller's, and may be null.
    Observer* observer = nullptr;
    /// If not, the result keeps only the blocks that failed or have a note.
    bool keeps_all_blocks = true;

    [[nodiscard]] bool needs(uint64_t number) const {
        return blocks.contains(number) && (observer == nullptr || observer->needs(number));
    }
};

/// Where each source sends its blocks, from one thread at a time.
class ReplayLog {
public:
    /// The options must outlive it.
    explicit ReplayLog(const ReplayOptions& options) : options_(options) {}

    /// Delivers the block to its watcher, or rejects it.
    void deliver(const Replayed& block) const;
    void record(BlockResult result);
    void add(Replayed block) {
        deliver(block);
        record(std::move(block.result));
    }
    ReplayResult& result() { return result_; }
    /// Flushes the observer.
    ReplayResult finish();

private:
    const ReplayOptions& options_;
    ReplayResult result_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Each file brings its own pre-state, so blocks run side by side. Throws InputError.
ReplayResult replay_files(std::span<const std::filesystem::path> files,
                          const ReplayOptions& options);

}  // namespace assay::chain
