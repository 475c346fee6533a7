// Public data that is kept beside the checkout, not in it.
#include <gtest/gtest.h>

#include "base/hex.hpp"
#include "chain/files.hpp"
#include "chain/json/genesis.hpp"
#include "chain/json/records.hpp"
#include "chain/replay/replay.hpp"
#include "chain/trie/state_trie.hpp"

namespace assay::chain {
namespace {

class Mainnet : public testing::Test {
protected:
    void SetUp() override {
        if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
    }

    const std::filesystem::path folder = "../shared/data/mainnet";
};

TEST_F(Mainnet, EveryBlockMatches) {
    const auto files = json_files(std::array{(folder / "blocks").string()}, Subfolders::skip);
    const ReplayResult result = replay_files(files, {.witnesses = folder / "witnesses", .jobs = 2});
    for (const BlockResult& block : result.blocks) {
        EXPECT_TRUE(block.ok()) << block.source << ": " << block.error.value_or("a mismatch");
        const bool has_witness =
            exists(folder / "witnesses" / std::filesystem::path(block.source).filename());
        EXPECT_EQ(std::ranges::contains(block.checked, "stateRoot"), has_witness) << block.source;
        EXPECT_EQ(std::ranges::contains(block.checked, "receiptsRoot"),
                  block.number >= 4'370'000 || block.transactions == 0);
    }
}

TEST_F(Mainnet, EveryBlockMatchesInParallel) {
    const auto files = json_files(std::array{(folder / "blocks").string()}, Subfolders::skip);
    ReplayOptions options{.witnesses = folder / "witnesses"};
    const ReplayResult in_order = replay_files(files, options);
    options.is_parallel = true;
    const ReplayResult parallel = replay_files(files, options);
    for (size_t i = 0; i < files.size(); ++i) {
        EXPECT_TRUE(parallel.blocks[i].ok()) << parallel.blocks[i].source;
        EXPECT_EQ(parallel.blocks[i].checked, in_order.blocks[i].checked);
        EXPECT_EQ(parallel.blocks[i].unproved, in_order.blocks[i].unproved);
    }
}

TEST_F(Mainnet, TheGenesisFileGivesTheRootAndTheSchedule) {
    const JsonFile genesis(folder / "genesis.json");
    EXPECT_EQ(to_hex(state_root(read_accounts(genesis.root()["alloc"]))),
              "0xd7f8974fb5ac78d9ac099b9ad5018bedc2ce0a72dad1827a1709da30580f0544");
    const Schedule read = read_schedule(genesis.root()["config"]);
    const Schedule built_in = mainnet_schedule();
    EXPECT_EQ(read.dao_block, built_in.dao_block);
    EXPECT_EQ(read.deposit_contract, built_in.deposit_contract);
    ASSERT_GE(read.activations.size(), 17);
    for (size_t i = 0; i < read.activations.size(); ++i) {
        const Activation& expected = built_in.activations.at(i);
        EXPECT_EQ(read.activations[i].fork.name, expected.fork.name);
        EXPECT_EQ(read.activations[i].time, expected.time);
        if (!expected.fork.rules.proof_of_stake)
            EXPECT_EQ(read.activations[i].block, expected.block);
    }
}

}  // namespace
}  // namespace assay::chain
