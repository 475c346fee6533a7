// How a program watches a replay, whatever the source of its blocks.
//
// An Observer makes one BlockWatcher for each block that it needs. The watcher sees the one
// execution by which the block is checked, on whichever thread runs it. Only if the block verified
// is the watcher finished, still on that thread, and then delivered, in the order of the blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "chain/block.hpp"
#include "chain/replay/history.hpp"
#include "chain/replay/result.hpp"
#include "chain/schedule.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

/// Both ends are included.
struct BlockRange {
    /// As `last`: the source does not know where it ends.
    static constexpr uint64_t open = UINT64_MAX;

    uint64_t first = 0;
    uint64_t last = open;

    [[nodiscard]] bool contains(uint64_t number) const { return first <= number && number <= last; }
};

using BlockHashLookup = std::function<std::optional<Hash>(uint64_t number)>;

/// A block that matched its header. All of this lasts only while `BlockWatcher::finish` runs.
struct VerifiedBlock {
    /// With its senders.
    const Block& block;
    /// Read its `state` last: a read beyond what the block read may have to trust a node.
    const BlockResult& result;
    const Schedule& schedule;
    std::span<const evm::Receipt> receipts;
    /// For Evm::set_block_hashes, on an EVM of the watcher's own.
    const BlockHashLookup& block_hashes;
    /// The state before, within and after the block. Null unless the watcher `wants_state`.
    StateHistory* history = nullptr;
};

/// An exception from any of these ends the replay.
class BlockWatcher {
public:
    virtual ~BlockWatcher() = default;

    // These are asked once, before the block runs. Each that is left alone costs nothing.
    /// Sees the frames of transactions, but not of system calls. It must change nothing.
    virtual evm::Interceptor* interceptor() { return nullptr; }
    /// The same for instructions, which is much slower.
    virtual evm::Tracer* tracer() { return nullptr; }
    virtual bool wants_state() { return false; }

    /// The frames since the last call were those of this transaction. Nothing is verified yet.
    virtual void end_transaction(size_t /*index*/, const evm::Receipt& /*receipt*/) {}

    /// The place for heavy work, since it runs beside other blocks where the source allows.
    virtual void finish(const VerifiedBlock& block) = 0;

    /// Comes after `finish`, in rising order of blocks, from one thread at a time.
    virtual void deliver(const BlockResult& result) = 0;
};

/// `needs` and `watch` may be called by several threads at once, and while a block is delivered.
/// The others are called as `deliver` is.
class Observer {
public:
    virtual ~Observer() = default;

    /// Comes first, with the blocks that the source has to offer, in rising order.
    virtual void begin(std::span<const BlockRange> /*ranges*/) {}

    /// A block that is not needed is skipped, or run unwatched if later ones need its state.
    [[nodiscard]] virtual bool needs(uint64_t /*number*/) const { return true; }

    /// The block outlives the watcher's `finish`. Its senders are known before any frame runs.
    virtual std::unique_ptr<BlockWatcher> watch(const Block& block, const evm::Rules& rules) = 0;

    /// Comes in place of `deliver`. Later blocks still come, if they bring their own state.
    virtual void reject(const BlockResult& /*failed*/) {}

    /// The blocks from this number on have left the chain. Their replacements come next.
    virtual void retract(uint64_t /*first*/) {}

    /// Whether all that was delivered would outlast a kill. A store commits only when it would, so
    /// it never gets ahead of the output; blocks that it runs again are then not needed.
    [[nodiscard]] virtual bool is_durable() const { return true; }

    /// Makes that so. It comes at the end, at the tip of a chain that is being followed, and when a
    /// store's memory budget cannot wait for `is_durable`. More blocks may come after it.
    virtual void flush() {}
};

}  // namespace assay::chain
