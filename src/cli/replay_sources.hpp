// What the arguments of `assay replay` mean. These throw InputError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "chain/replay/observer.hpp"

namespace assay::cli {

struct Sources {
    enum class Kind : uint8_t { block_files, archives, node };

    Kind kind = Kind::block_files;
    std::vector<std::filesystem::path> files;
};

/// A chain's genesis is often kept beside its blocks, and is then left out.
Sources classify(std::span<const std::string> arguments, const std::optional<std::string>& genesis);

/// "FROM:TO", "FROM:", ":TO" or one number.
chain::BlockRange parse_range(const std::string& text);

/// Such as "512M" or "2GB". A bare number counts MiB.
size_t parse_size(const std::string& text);

}  // namespace assay::cli
