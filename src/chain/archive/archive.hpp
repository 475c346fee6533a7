// Files of consecutive blocks without their state: era1, and the RLP that clients export.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "chain/replay/observer.hpp"

namespace assay::chain {

struct ArchivedBlock {
    uint64_t number = 0;
    /// The RLP of the block.
    Bytes encoded;
    /// The RLP of its receipts, or nothing.
    Bytes receipts;
};

/// It throws InputError, which names the file and the place.
class Archive {
public:
    virtual ~Archive() = default;

    [[nodiscard]] virtual BlockRange range() const = 0;
    /// Says that blocks before this one are of no interest. They may still come.
    virtual void skip_to(uint64_t /*number*/) {}
    virtual std::optional<ArchivedBlock> next() = 0;
};

/// By its name, or else by how it starts.
bool is_archive(const std::filesystem::path& file);

std::unique_ptr<Archive> open_archive(const std::filesystem::path& file);
std::unique_ptr<Archive> open_era1(const std::filesystem::path& file);
/// It may be compressed with gzip.
std::unique_ptr<Archive> open_export(const std::filesystem::path& file);

/// No block or part of one is read if it claims to be larger.
inline constexpr size_t largest_archived_item = size_t{1} << 28U;

}  // namespace assay::chain
