#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chain/archive/archive.hpp"

namespace assay::chain {

/// The blocks of several archives, one file after another. Only one file is open at a time.
class ArchiveSequence {
public:
    struct Entry {
        ArchivedBlock block;
        std::string source;
    };

    /// The files may come in any order.
    explicit ArchiveSequence(std::span<const std::filesystem::path> files);

    [[nodiscard]] BlockRange range() const { return range_; }
    /// Blocks before `first` may still come, but none after `last` does. Call it before the rest.
    void select(uint64_t first, uint64_t last);

    /// The next blocks, as many as make up about so many bytes. Empty at the end.
    std::vector<Entry> take(size_t bytes);
    /// Whether `take` has given the last block.
    [[nodiscard]] bool is_done() const { return !ahead_ && !damage_; }

private:
    struct File {
        std::filesystem::path path;
        BlockRange range;
    };

    void read_ahead();

    std::vector<File> files_;
    BlockRange range_;
    BlockRange selected_;
    size_t next_file_ = 0;
    std::unique_ptr<Archive> open_;
    std::optional<Entry> ahead_;
    /// Why the block after the last good one cannot be read. It is thrown when that is due.
    std::optional<std::string> damage_;
};

}  // namespace assay::chain
