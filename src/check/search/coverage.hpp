#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "project/project.hpp"

namespace assay::check {

/// For each file, how often each line that has code was run.
using LineCounts = std::map<std::string, std::map<unsigned, uint64_t>>;

/// The instructions that ran on paths which some input is known to take. Threads may share it.
class Coverage {
public:
    /// `counts` has one entry for each offset in the code.
    void add(ByteView code, std::span<const uint64_t> counts);

    /// Of the project's own sources. A line counts as often as its most used instruction.
    [[nodiscard]] LineCounts lines(const project::Project& project) const;

private:
    std::mutex mutex_;
    std::map<Bytes, std::vector<uint64_t>> counts_;
};

}  // namespace assay::check
