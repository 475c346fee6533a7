// What a replay found. Every output is a view of this.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

struct BlockResult {
    uint64_t number = 0;
    /// Computed from the header.
    Hash hash;
    std::string source;
    std::string_view fork;
    size_t transactions = 0;
    /// By execution, whatever the header says.
    uint64_t gas_used = 0;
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

struct ReplayResult {
    /// In the order of their numbers.
    std::vector<BlockResult> blocks;
    /// By the wall clock, with the reading of files.
    double seconds = 0;

    [[nodiscard]] bool ok() const { return std::ranges::all_of(blocks, &BlockResult::ok); }
    [[nodiscard]] uint64_t gas() const {
        uint64_t total = 0;
        for (const BlockResult& block : blocks) total += block.gas_used;
        return total;
    }
};

}  // namespace assay::chain
