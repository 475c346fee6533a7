#pragma once

#include "chain/replay/block_file.hpp"
#include "chain/replay/conflict_graph.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

/// Runs a block on the pre-state that its file lists. The graph ends before a transaction that is
/// invalid or cannot be run.
ConflictGraph find_conflicts(BlockFile file, const Schedule& schedule);

}  // namespace assay::chain
