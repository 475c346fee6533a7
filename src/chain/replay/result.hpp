// What a replay found. Every output is a view of this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "chain/replay/conflict_graph.hpp"

namespace assay::chain {

struct Mismatch {
    /// Its name or place in the block file, such as "gasUsed" or "transactions[3].from".
    std::string field;
    std::string stated;
    std::string computed;
};

/// Why the state that a block ran on is believed.
enum class StateTrust : uint8_t {
    /// All that was read is proved against the parent's state root.
    authenticated,
    /// It comes of running every block since the genesis.
    computed,
    from_file,
    from_node,
};

/// As outputs give it.
constexpr std::string_view name_of(StateTrust trust) {
    switch (trust) {
        case StateTrust::authenticated: return "authenticated";
        case StateTrust::computed: return "computed";
        case StateTrust::from_file: return "trusted-from-file";
        case StateTrust::from_node: return "trusted-from-node";
    }
    return {};
}

struct BlockResult {
    uint64_t number = 0;
    /// Computed from the header.
    Hash hash;
    std::string source;
    std::string_view fork;
    size_t transactions = 0;
    /// By execution, whatever the header says.
    uint64_t gas_used = 0;
    StateTrust state = StateTrust::from_file;
    /// What was compared, whether or not it matched.
    std::vector<std::string_view> checked;
    std::vector<Mismatch> mismatches;
    /// What execution read and the witness does not cover, so that it was taken from the file.
    std::vector<std::string> unproved;
    /// Why the checks could not go on: the block is invalid, or its inputs are incomplete.
    std::optional<std::string> error;
    /// If they were asked for.
    std::optional<ConflictGraph> conflicts;

    [[nodiscard]] bool ok() const { return mismatches.empty() && !error; }
};

/// Sums over all the blocks of a replay, which may be too many to keep.
struct ReplayTotals {
    size_t blocks = 0;
    size_t matching = 0;
    size_t transactions = 0;
    uint64_t gas = 0;
    /// In how many blocks each check was made.
    std::map<std::string_view, size_t> checks;
    std::map<StateTrust, size_t> states;

    void add(const BlockResult& block) {
        ++blocks;
        matching += block.ok() ? 1 : 0;
        transactions += block.transactions;
        gas += block.gas_used;
        for (const std::string_view check : block.checked) ++checks[check];
        ++states[block.state];
    }
};

struct ReplayResult {
    /// In the order of their numbers. See ReplayOptions::keeps_all_blocks.
    std::vector<BlockResult> blocks;
    ReplayTotals totals;
    /// Blocks that were not run, since their output exists or the store is past them.
    size_t skipped = 0;
    /// The block that a store is at, and the state root that was found to match there.
    std::optional<std::pair<uint64_t, Hash>> store_head;
    /// The first block that each reorganisation took back. The totals still count such blocks.
    std::vector<uint64_t> reorganisations;
    /// What else the reader should know, as whole sentences.
    std::vector<std::string> notes;
    /// By the wall clock, with the reading of files.
    double seconds = 0;

    [[nodiscard]] bool ok() const { return totals.matching == totals.blocks; }
    [[nodiscard]] uint64_t gas() const { return totals.gas; }
};

}  // namespace assay::chain
