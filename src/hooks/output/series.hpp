// The files of one dataset in a folder. No block is in two of them, and all were made alike, so
// reading them all gives one table. Several processes may fill a folder, with different blocks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "base/partial_file.hpp"
#include "hooks/output/chunk.hpp"
#include "hooks/output/formats.hpp"

namespace assay::hooks {

struct OutputOptions {
    std::filesystem::path folder = ".";
    std::string format = "parquet";
    /// A file ends just before a multiple of this or, where the source has gaps, when it holds as
    /// many blocks.
    uint64_t chunk_blocks = 1000;
    /// Replace the files that hold any of the blocks, and remove those that were made otherwise.
    bool overwrites = false;
};

struct SeriesTotals {
    std::string dataset;
    uint64_t rows = 0;
    size_t files = 0;
    /// Those that were there already, and held some of the blocks.
    size_t kept_files = 0;
};

/// Throws InputError. `holds` may be called by any thread at any time.
class Series {
public:
    Series(const OutputOptions& output, std::string dataset, std::string options,
           std::vector<Field> fields);

    /// Takes stock of the folder. Returns the last of these blocks that it holds.
    std::optional<uint64_t> begin(std::span<const chain::BlockRange> offered);
    [[nodiscard]] bool holds(uint64_t number) const;
    /// Throws if it holds another block of this number.
    void check_same_chain(const chain::BlockResult& block) const;

    /// Blocks come in rising order.
    void add(const chain::BlockResult& block, const Word& chain_id, const Table& rows);
    [[nodiscard]] bool is_open() const { return open_ != nullptr; }
    /// Publishes the file that is being written, if there is one.
    void close();
    /// Removes the files that hold this block or a later one, and throws if they held earlier ones.
    void retract(uint64_t first);

    [[nodiscard]] const SeriesTotals& totals() const { return totals_; }

private:
    struct OpenChunk {
        explicit OpenChunk(const std::filesystem::path& folder) : file(folder) {}

        PartialFile file;
        std::unique_ptr<Writer> writer;
        Chunk chunk;
        Word chain_id;
    };

    struct Held {
        uint64_t first = 0;
        std::filesystem::path file;
    };

    /// Returns it, unless it is to be made again.
    std::optional<Chunk> review(const std::filesystem::path& file,
                                std::span<const chain::BlockRange> offered) const;
    void note(const std::filesystem::path& file, const Chunk& chunk);
    /// The file that holds the first of these blocks that any does.
    [[nodiscard]] std::optional<std::filesystem::path> find(chain::BlockRange range) const;
    template <typename Action>
    void writing(const Action& action) const;

    OutputOptions output_;
    Format format_;
    std::string options_;
    Layout layout_;
    std::unique_ptr<OpenChunk> open_;
    SeriesTotals totals_;

    mutable std::mutex mutex_;
    /// Runs of blocks, by the last of each.
    std::map<uint64_t, Held> held_;
};

}  // namespace assay::hooks
