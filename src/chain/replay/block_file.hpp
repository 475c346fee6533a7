// A block with all that it needs to be executed alone.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "chain/block.hpp"
#include "chain/json/json.hpp"
#include "evm/state.hpp"

namespace assay::chain {

using BlockHashes = std::map<uint64_t, Hash>;

/// For Evm::set_block_hashes. The hashes must outlive the function.
inline auto lookup_in(const BlockHashes& hashes) {
    return [&hashes](uint64_t number) -> std::optional<Hash> {
        const auto found = hashes.find(number);
        return found == hashes.end() ? std::nullopt : std::optional(found->second);
    };
}

struct BlockFile {
    Block block;
    evm::State prestate;
    BlockHashes block_hashes;
    /// If not, their rewards cannot be paid.
    bool ommers_are_known = false;
    // What the file says, where it does, beyond what the header commits to.
    std::optional<Hash> stated_hash;
    std::vector<std::optional<Address>> stated_senders;
};

// These throw InputError.
BlockFile read_block_file(const std::filesystem::path& path);
/// From the result of `eth_getBlockByNumber`.
BlockFile read_block_alone(const Json& block);

/// What a block has read of the state `start`, given the state that it ran on.
evm::State prestate_of(const evm::State& executed, evm::Source& start);

}  // namespace assay::chain
