// A chain that validates each block in full, with all its side chains, in memory.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "chain/block.hpp"
#include "chain/schedule.hpp"
#include "chain/trie/state_trie.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

class BlockTree {
public:
    /// A valid block, and the state after it.
    struct Node {
        Hash hash;
        Header header;
        std::vector<Hash> ommers;
        Word total_difficulty;
        evm::State state;
        const Node* parent = nullptr;
    };

    /// The EVM must outlive the tree. Throws InputError if the state is not the header's.
    BlockTree(evm::Evm& evm, Schedule schedule, const Header& genesis, evm::State state);

    /// Adds a block, or returns why it is invalid. Only an Ethash seal goes unchecked.
    /// Throws InputError if the block cannot be judged, as when it needs too much memory.
    [[nodiscard]] std::optional<std::string> import(ByteView encoded);

    /// Before the Merge, the first block to reach the greatest total difficulty; then the newest.
    [[nodiscard]] const Node& head() const { return *head_; }

private:
    void add(Block block);
    void check_header(const Header& header, const Node& parent, std::string_view subject) const;
    std::vector<Hash> check_ommers(const Block& block, const Node& parent) const;
    evm::State execute(const Block& block, const Node& parent);

    evm::Evm& evm_;
    Schedule schedule_;
    std::unordered_map<Hash, Node> nodes_;
    const Node* head_ = nullptr;
    /// Follows the state of `rooted_`, so that a child of that block hashes only its changes.
    std::unique_ptr<RunningRoot> root_;
    const Node* rooted_ = nullptr;
};

}  // namespace assay::chain
