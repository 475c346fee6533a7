// One file of a dataset, and the manifest that vouches for it. A manifest is published before its
// file and removed after it, so a file without one was not made by us.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "chain/replay/observer.hpp"
#include "hooks/output/table.hpp"

namespace assay::hooks {

struct Chunk {
    uint64_t version = format_version;
    /// All that decided its rows, but for the blocks.
    std::string options;
    /// Rising, and with gaps only where the source had them.
    std::vector<chain::BlockRange> blocks;
    /// The start of each block's hash, which is enough to tell two chains apart.
    Bytes marks;
    /// How the states of its blocks were known.
    std::set<std::string> states;
    uint64_t rows = 0;
    uint64_t bytes = 0;

    void add(uint64_t number, const Hash& hash);
    [[nodiscard]] size_t block_count() const;
    /// Of a block that it holds.
    [[nodiscard]] bool has_hash(uint64_t number, const Hash& hash) const;
};

/// Where a folder's manifests and unfinished files are. Readers of Parquet pass over it.
std::filesystem::path bookkeeping_of(const std::filesystem::path& folder);
std::filesystem::path manifest_of(const std::filesystem::path& file);

std::string manifest_text(const Chunk& chunk);
/// Nothing if the file has none that can be read.
std::optional<Chunk> read_manifest(const std::filesystem::path& file);

/// As cryo names them: "ethereum__logs__00001000_to_00001999.parquet".
std::string chunk_name(const Word& chain_id, std::string_view dataset, const Chunk& chunk,
                       std::string_view extension);
bool is_chunk_name(std::string_view name, std::string_view dataset, std::string_view extension);

}  // namespace assay::hooks
