#pragma once

#include <optional>

#include "chain/replay/replay.hpp"
#include "chain/rpc/follower.hpp"
#include "chain/rpc/prestate.hpp"

namespace assay::chain {

struct NodeReplayOptions {
    FetchMethod method = FetchMethod::automatic;
    /// Whether to ask for proofs where there is no witness.
    bool authenticates = true;
    /// If given, it waits for new blocks until the range ends, one fails, or the node is stopped.
    std::optional<Follower::Options> follow;
    /// These may be empty. The first is given the first number that a reorganisation takes back.
    std::function<void(uint64_t)> on_reorganisation;
    /// Called when all blocks up to this one are done, and the node has no more.
    std::function<void(uint64_t)> on_tip;
};

/// Each block brings its own pre-state, so blocks run side by side. Throws InputError.
ReplayResult replay_node(Node& node, const ReplayOptions& options, const NodeReplayOptions& how);

}  // namespace assay::chain
