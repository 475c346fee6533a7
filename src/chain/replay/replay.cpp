#include "chain/replay/replay.hpp"

#include <algorithm>
#include <utility>

#include "base/clock.hpp"

namespace assay::chain {

void ReplayLog::deliver(const Replayed& block) const {
    const BlockResult& result = block.result;
    if (block.watcher) block.watcher->deliver(result);
    if (options_.observer != nullptr && !result.ok()) options_.observer->reject(result);
}

void ReplayLog::record(BlockResult result) {
    result_.totals.add(result);
    if (options_.on_block) options_.on_block(result);
    if (options_.keeps_all_blocks || !result.ok() || !result.unproved.empty() || result.conflicts) {
        result_.blocks.push_back(std::move(result));
    }
}

ReplayResult ReplayLog::finish() {
    if (options_.observer != nullptr) options_.observer->flush();
    std::ranges::stable_sort(result_.blocks, {}, &BlockResult::number);
    result_.seconds = seconds_since(start_);
    return std::move(result_);
}

}  // namespace assay::chain
