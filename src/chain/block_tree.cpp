#include "chain/block_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/execute.hpp"
#include "chain/printed_rules.hpp"
#include "chain/replay/checks.hpp"
#include "chain/senders.hpp"

namespace assay::chain {
namespace {

class InvalidBlock : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

void require(bool condition, const char* fault) {
    if (!condition) throw InvalidBlock(fault);
}

Block decode(ByteView encoded) {
    try {
        return decode_block(encoded);
    } catch (const InputError& error) {
        throw InvalidBlock(error.what());
    }
}

/// The block itself, or the ancestor with this number. Null if there is none.
const BlockTree::Node* ancestor(const BlockTree::Node& block, uint64_t number) {
    const BlockTree::Node* node = &block;
    while (node != nullptr && node->header.number.value != number) node = node->parent;
    return node;
}

}  // namespace

BlockTree::BlockTree(evm::Evm& evm, Schedule schedule, const Header& genesis, evm::State state)
    : evm_(evm), schedule_(std::move(schedule)), root_(std::make_unique<RunningRoot>()) {
    if (const Hash root = root_->update(state); root != genesis.state_root) {
        throw InputError(fmt::format("the first state has the root {}; the genesis header says {}",
                                     to_hex(root), to_hex(genesis.state_root)));
    }
    const Hash hash = header_hash(genesis);
    Node node{hash, genesis, {}, genesis.difficulty, std::move(state)};
    rooted_ = head_ = &nodes_.emplace(hash, std::move(node)).first->second;
}

std::optional<std::string> BlockTree::import(ByteView encoded) {
    try {
        add(decode(encoded));
        return std::nullopt;
    } catch (const InvalidBlock& invalid) {
        return invalid.what();
    }
}

void BlockTree::add(Block block) {
    const Header& header = block.header;
    const auto found = nodes_.find(to_hash(header.parent_hash));
    require(found != nodes_.end(), "its parent is unknown");
    const Node& parent = found->second;
    const evm::Rules& rules = schedule_.fork_of(header).rules;

    check_header(header, parent, "the header");
    if (const auto limit = find_broken_limit(evm_, block, schedule_)) throw InvalidBlock(*limit);
    std::vector<Hash> ommers = check_ommers(block, parent);
    if (const auto index = recover_senders(block.transactions, rules)) {
        throw InvalidBlock(fmt::format("transaction {} has an invalid signature", *index));
    }
    Node node{.hash = header_hash(header),
              .header = header,
              .ommers = std::move(ommers),
              .total_difficulty = parent.total_difficulty + header.difficulty,
              .state = execute(block, parent),
              .parent = &parent};

    const Hash hash = node.hash;
    rooted_ = &nodes_.emplace(hash, std::move(node)).first->second;
    const bool has_merged = schedule_.fork_of(head_->header).rules.proof_of_stake;
    const bool is_heavier = rooted_->total_difficulty > head_->total_difficulty;
    if (rules.proof_of_stake || (is_heavier && !has_merged)) head_ = rooted_;
}

void BlockTree::check_header(const Header& header, const Node& parent,
                             std::string_view subject) const {
    const auto& [fork, rules] = schedule_.fork_of(header);
    if (header.layout != header_layout(rules)) {
        throw InvalidBlock(fmt::format("{} does not have the fields of {}", subject, fork));
    }
    if (const std::optional<Word>& terminal = schedule_.terminal_difficulty;
        terminal && rules.proof_of_stake != (parent.total_difficulty >= *terminal)) {
        throw InvalidBlock(fmt::format("{} is on the wrong side of the Merge", subject));
    }
    const evm::Rules& parent_rules = schedule_.fork_of(parent.header).rules;
    const evm::Exit exit = evm_.validate_header(rules, parent_rules, header, parent.header);
    if (exit != evm::Exit::none) {
        throw InvalidBlock(fmt::format("{} is invalid: {}", subject, name_of(exit)));
    }
}

std::vector<Hash> BlockTree::check_ommers(const Block& block, const Node& parent) const {
    require(ommers_hash(block.ommers) == block.header.ommers_hash, "the ommers hash is wrong");
    std::vector<Hash> hashes;
    for (const Header& ommer : block.ommers) {
        const Hash hash = header_hash(ommer);
        require(!std::ranges::contains(hashes, hash), "an ommer is listed twice");
        hashes.push_back(hash);
        const Node* origin = ancestor(parent, ommer.number.value - 1);
        require(origin != nullptr && origin->hash == to_hash(ommer.parent_hash),
                "an ommer is not the child of an ancestor");
        for (const Node* node = &parent; node != origin; node = node->parent) {
            require(node->hash != hash, "an ommer is an ancestor");
            require(!std::ranges::contains(node->ommers, hash), "an ommer was included before");
        }
        check_header(ommer, *origin, "an ommer");
    }
    return hashes;
}

evm::State BlockTree::execute(const Block& block, const Node& parent) {
    if (std::exchange(rooted_, nullptr) != &parent) root_ = std::make_unique<RunningRoot>();
    evm::State state = parent.state;
    evm_.set_state(state);
    evm_.set_block_hashes([&parent](uint64_t number) {
        const Node* node = ancestor(parent, number);
        return node != nullptr ? std::optional{node->hash} : std::nullopt;
    });
    const evm::Rules& rules = schedule_.fork_of(block.header).rules;
    std::vector<Hash> receipt_roots;
    const auto note_root = [&] {
        if (!rules.receipt_status) receipt_roots.push_back(root_->update(state));
    };
    if (const auto fault = execute_block(evm_, block, schedule_, note_root)) {
        throw InvalidBlock(*fault);
    }
    BlockResult result;
    check_outcome(result, block, rules, evm_, receipt_roots);
    compare(result, "stateRoot", block.header.state_root, root_->update(state));
    if (!result.mismatches.empty()) {
        const auto& [field, stated, computed] = result.mismatches.front();
        throw InvalidBlock(fmt::format("{} is {}; the header says {}", field, computed, stated));
    }
    return state;
}

}  // namespace assay::chain
