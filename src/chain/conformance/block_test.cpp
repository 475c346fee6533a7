#include "chain/conformance/block_test.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/block_tree.hpp"
#include "chain/commitments.hpp"
#include "chain/conformance/network.hpp"
#include "chain/encoding.hpp"
#include "chain/json/records.hpp"

namespace assay::chain {
namespace {

struct TestBlock {
    /// In hex, which some invalid blocks spoil as well.
    std::string_view rlp;
    /// Why it is to be rejected.
    std::optional<std::string_view> exception;
};

struct BlockTest {
    Header genesis;
    Hash genesis_hash;
    evm::State pre;
    std::vector<TestBlock> blocks;
    Hash last_hash;
    /// A test gives one of these, or both.
    std::optional<evm::State> post;
    std::optional<Hash> post_root;
};

TestBlock read_test_block(const Json& json, std::string_view network) {
    TestBlock block{.rlp = json["rlp"].string()};
    if (!json.find("blockHeader")) block.exception = "a rejection";
    for (const std::string_view suffix : {std::string_view{}, std::string_view{"ALL"}, network}) {
        if (const auto reason = json.find(fmt::format("expectException{}", suffix))) {
            block.exception = reason->string();
        }
    }
    return block;
}

BlockTest read_block_test(const Json& json, std::string_view network) {
    const Json genesis = json["genesisBlockHeader"];
    BlockTest test{.genesis = read_header(genesis),
                   .genesis_hash = genesis["hash"].as<Hash>(),
                   .pre = read_accounts(json["pre"]),
                   .blocks = json["blocks"].map(
                       [&](const Json& block) { return read_test_block(block, network); }),
                   .last_hash = json["lastblockhash"].as<Hash>()};
    json.read("postStateHash", test.post_root);
    if (test.post_root && !json.find("postState")) return test;
    if (const Json post = json["postState"]; post.is_string()) {
        test.post_root = post.as<Hash>();
    } else {
        test.post = read_accounts(post);
    }
    return test;
}

std::optional<std::string> import_hex(BlockTree& tree, std::string_view hex) {
    Bytes encoded;
    try {
        encoded = parse_hex(hex);
    } catch (const InputError& error) {
        return fmt::format("rlp: {}", error.what());
    }
    return tree.import(encoded);
}

// Each of these gives the first way in which the test is not met, or no text.

std::string import_blocks(BlockTree& tree, std::span<const TestBlock> blocks) {
    for (size_t i = 0; i < blocks.size(); ++i) {
        const auto& [rlp, exception] = blocks[i];
        const std::optional<std::string> rejection = import_hex(tree, rlp);
        if (rejection && !exception)
            return fmt::format("blocks[{}] was rejected: {}", i, *rejection);
        if (!rejection && exception) {
            return fmt::format("blocks[{}] was accepted; expected {}", i, *exception);
        }
    }
    return {};
}

std::string compare_hash(std::string_view subject, const Hash& found, const Hash& expected) {
    if (found == expected) return {};
    return fmt::format("{} is {}; expected {}", subject, to_hex(found), to_hex(expected));
}

/// Looks only at the accounts and slots that `listed` holds.
std::string find_difference(const evm::State& listed, const evm::State& other) {
    for (const evm::AccountEntry& account : listed.accounts()) {
        if (!account.exists) continue;
        const auto differs = [&](std::string_view part) {
            return fmt::format("the {} of {} is not as in postState", part,
                               to_hex(account.address));
        };
        const evm::AccountEntry* twin = other.account(account.address);
        if (twin == nullptr) return differs("existence");
        if (twin->nonce != account.nonce) return differs("nonce");
        if (twin->balance != account.balance) return differs("balance");
        if (twin->code_hash() != account.code_hash()) return differs("code");
    }
    for (const evm::SlotEntry& slot : listed.slots()) {
        const Address& owner = listed.accounts()[slot.account].address;
        if (other.storage(owner, slot.key) == slot.value) continue;
        return fmt::format("slot {} of {} is not as in postState", to_hex(slot.key), to_hex(owner));
    }
    return {};
}

std::string check_head(const BlockTree::Node& head, const BlockTest& test) {
    std::string error = compare_hash("the last block's hash", head.hash, test.last_hash);
    if (error.empty() && test.post_root) {
        error = compare_hash("the state root", head.header.state_root, *test.post_root);
    }
    if (error.empty() && test.post) error = find_difference(*test.post, head.state);
    if (error.empty() && test.post) error = find_difference(head.state, *test.post);
    return error;
}

CaseResult run_case(evm::Evm& evm, BlockTest test, const Schedule& schedule, bool keeps_state) {
    try {
        BlockTree tree(evm, schedule, test.genesis, std::move(test.pre));
        CaseResult result{
            .error = compare_hash("the genesis hash", tree.head().hash, test.genesis_hash)};
        if (result.passed()) result.error = import_blocks(tree, test.blocks);
        if (result.passed()) result.error = check_head(tree.head(), test);
        result.state_root = tree.head().header.state_root;
        if (keeps_state) result.state = std::make_shared<evm::State>(tree.head().state);
        return result;
    } catch (const InputError& error) {
        return {.error = error.what()};
    }
}

}  // namespace

void run_block_test(evm::Evm& evm, const JsonMember& member, const VectorOptions& options,
                    const CaseSink& sink) {
    const Json& json = member.value;
    const std::string_view network = json["network"].string();
    if (!options.selects(network, 0)) return;
    CaseResult result{.error = "skipped: unknown fork"};
    if (const std::optional<Schedule> schedule = find_network(network, json.find("config"))) {
        result = run_case(evm, read_block_test(json, network), *schedule, options.keeps_states);
    }
    result.fork = network;
    sink(std::move(result));
}

}  // namespace assay::chain
