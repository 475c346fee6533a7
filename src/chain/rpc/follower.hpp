// Stays at the tip of a node's chain, through reorganisations and the node's absence.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "chain/rpc/node.hpp"

namespace assay::chain {

class Follower {
public:
    struct Options {
        /// How many blocks to stay behind the tip.
        uint64_t confirmations = 0;
        std::chrono::milliseconds interval{500};
        /// Told why the node cannot be used, once for each time that it is lost. May be empty.
        std::function<void(const std::string&)> on_trouble;
    };

    struct News {
        /// The blocks from this number on, which were given before, have left the chain.
        std::optional<uint64_t> retracted;
        /// In order. Each is the child of the last one given that is still on the chain.
        std::vector<HashedHeader> added;

        [[nodiscard]] bool empty() const { return !retracted && added.empty(); }
    };

    /// The node must outlive it. The first block that it gives has the number `first`.
    Follower(Node& node, uint64_t first, Options options);

    /// Looks once. Empty at the tip, and while the node is away. Throws InputError if the node has
    /// become one of another chain, or has reorganised more than is remembered.
    News poll();
    /// Waits for the interval. False if the node's stop token ended the wait.
    [[nodiscard]] bool wait() const;
    /// The caller could not use this block, for the given cause. It and the rest are given again.
    void go_back_to(uint64_t number, const std::string& cause);

    [[nodiscard]] uint64_t next_number() const { return next_; }

private:
    News look();
    /// The number after the newest block that the node's chain shares with ours.
    uint64_t find_fork(const HashedHeader& tip);
    void note_trouble(const std::string& cause);

    Node& node_;
    uint64_t first_;
    uint64_t next_;
    Options options_;
    /// Of the last blocks given.
    std::map<uint64_t, Hash> given_;
    std::optional<Word> chain_id_;
    /// Which block was next when the node was last lost.
    std::optional<uint64_t> lost_at_;
};

}  // namespace assay::chain
