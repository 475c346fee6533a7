// Writes what `read_block_file` and `read_witness` read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "chain/replay/block_file.hpp"
#include "chain/replay/witness.hpp"

namespace assay::chain {

struct SavedBlock {
    std::string block;
    std::optional<std::string> witness;
};

/// The witness may be null.
SavedBlock to_json(const BlockFile& file, const Witness* witness);

/// As NUMBER.json and witnesses/NUMBER.json. Throws InputError.
void save_block(const std::filesystem::path& folder, uint64_t number, const SavedBlock& saved);
/// Says whether it was there.
bool remove_saved_block(const std::filesystem::path& folder, uint64_t number);

}  // namespace assay::chain
