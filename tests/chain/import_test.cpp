// Block validation, and the rules that the public vectors leave out.
#include <gtest/gtest.h>

#include "test_chain.hpp"

namespace assay::chain {
namespace {

using namespace assay::testing;
using enum TransactionType;

/// Why a block leaves out the last of these transactions, or "included".
std::string fate(std::string_view fork, const std::vector<Transaction>& transactions) {
    TestChain chain(fork);
    chain.extend(chain.start(), {transactions});
    return chain.built.rejected.empty() ? "included" : chain.built.rejected.back().error;
}

void expect_least_gas(std::string_view fork, Transaction transaction, uint64_t gas) {
    transaction.gas = Natural{gas};
    EXPECT_EQ(fate(fork, {transaction}), "included") << fork;
    transaction.gas = Natural{gas - 1};
    EXPECT_EQ(fate(fork, {transaction}), "intrinsic gas too low") << fork;
}

TEST(Import, ChecksEveryCommitment) {
    for (const char* fork : {"Frontier", "Osaka"}) {
        TestChain chain(fork);
        const Block block = chain.build(chain.start(), {{TestChain::transaction(legacy)}});
        const auto verdict = [&](Hash Header::* field) {
            Block spoiled = block;
            (spoiled.header.*field)[0] ^= 1U;
            return chain.import(spoiled);
        };
        EXPECT_TRUE(verdict(&Header::state_root).starts_with("stateRoot is"));
        EXPECT_TRUE(verdict(&Header::receipts_root).starts_with("receiptsRoot is"));
        EXPECT_TRUE(verdict(&Header::transactions_root).starts_with("transactionsRoot is"));
        EXPECT_NE(verdict(&Header::ommers_hash), "valid");
        EXPECT_EQ(chain.tree->head().header.number, 0_n);
        EXPECT_EQ(chain.import(block), "valid");
    }
}

TEST(Import, TheHeaviestChainWinsAndKeepsItsOwnState) {
    TestChain chain("Berlin");
    const Header genesis = chain.start();
    const Header slow = chain.extend(genesis, {{TestChain::transaction(legacy)}, {}, 30});
    chain.extend(genesis, {.seconds = 31});
    EXPECT_EQ(chain.tree->head().hash, header_hash(slow));
    const Header quick = chain.extend(genesis, {.seconds = 1});
    EXPECT_EQ(chain.tree->head().hash, header_hash(quick));
    EXPECT_EQ(chain.tree->head().state.account(*crypto::address_of_key(private_key))->nonce, 0U);
    const Header longer = chain.extend(slow);
    EXPECT_EQ(chain.tree->head().hash, header_hash(longer));
    EXPECT_EQ(chain.tree->head().state.account(*crypto::address_of_key(private_key))->nonce, 1U);
}

TEST(Import, Ommers) {
    TestChain chain("Berlin");
    std::vector<Header> line{chain.start()};
    while (line.size() < 8) line.push_back(chain.extend(line.back()));
    const auto child_of = [&](size_t number) {
        return chain.build(line[number], {.extra_data = "ommer"}).header;
    };
    const auto verdict = [&](const std::vector<Header>& ommers) {
        return chain.import(chain.build(line.back(), {.ommers = ommers}));
    };
    EXPECT_EQ(verdict({child_of(1), child_of(6)}), "valid");
    EXPECT_EQ(verdict({child_of(0)}), "an ommer is too old or too young");
    EXPECT_EQ(verdict({child_of(7)}), "an ommer is too old or too young");
    EXPECT_EQ(verdict({child_of(3), child_of(4), child_of(5)}), "there are too many ommers");
    EXPECT_EQ(verdict({child_of(3), child_of(3)}), "an ommer is listed twice");
    EXPECT_EQ(verdict({line[5]}), "an ommer is an ancestor");
    EXPECT_EQ(verdict({chain.build(child_of(3)).header}),
              "an ommer is not the child of an ancestor");
    Header early = child_of(5);
    early.timestamp = 1_n;
    EXPECT_EQ(verdict({early}), "an ommer is invalid: invalid_timestamp");
    line.push_back(chain.extend(line.back(), {.ommers = {child_of(5)}}));
    EXPECT_EQ(verdict({child_of(5)}), "an ommer was included before");
}

TEST(Import, TheDaoForkMovesEtherAndMarksTenBlocks) {
    TestChain chain("HomesteadToDaoAt1");
    chain.pre.set_account(to_address(0xbb9bc244d798123fde783fcc1c72d3bb8c189413_w), {.balance = 9});
    Header head = chain.start();
    for (int i = 0; i < 10; ++i) {
        EXPECT_EQ(chain.import(chain.build(head, {.extra_data = "dao-hard-fork!"})),
                  "the extra data lacks the mark of the DAO fork");
        head = chain.extend(head, {.extra_data = "dao-hard-fork"});
    }
    chain.extend(head);
    const Address recovery = to_address(0xbf4ed7b27f1d666546e30d74d50d173d20bca754_w);
    EXPECT_EQ(chain.tree->head().state.account(recovery)->balance, 9);
}

TEST(Import, TheMergeComesAtItsTotalDifficulty) {
    TestChain chain("GrayGlacierToParisAtDiff80000");
    Header head = chain.start();
    for (const bool is_mined : {true, false}) {
        chain.is_mining = !is_mined;
        EXPECT_EQ(chain.import(chain.build(head)), "the header is on the wrong side of the Merge");
        chain.is_mining = is_mined;
        head = chain.extend(head);
    }
    EXPECT_EQ(chain.tree->head().hash, header_hash(head));
}

TEST(Gaps, Eip7934LimitsTheBlockTo8MiB) {
    const auto verdict = [](std::string_view fork, size_t size) {
        TestChain chain(fork);
        const Header genesis = chain.start();
        Plan plan{{6, TestChain::transaction(legacy, 16'000'000)}};
        for (Transaction& transaction : plan.transactions) transaction.data.resize(1'397'900);
        // Extra data of 2 to 32 bytes adds just its length, and changes no signature.
        plan.extra_data.resize(16);
        Bytes& data = plan.transactions.back().data;
        data.resize(data.size() + size - TestChain::encoded(chain.build(genesis, plan)).size());
        Block block = chain.build(genesis, plan);
        block.header.extra_data.resize(16 + size - TestChain::encoded(block).size());
        EXPECT_EQ(TestChain::encoded(block).size(), size);
        return chain.import(block);
    };
    EXPECT_EQ(verdict("Osaka", 8'388'608), "valid");
    EXPECT_EQ(verdict("Osaka", 8'388'609), "the block is larger than 8 MiB");
    EXPECT_EQ(verdict("Prague", 8'388'609), "valid");
}

/// The ABI encoding of five byte strings. Appends them, as they are, to `request`.
Bytes deposit_log(uint8_t filler, Bytes& request) {
    Bytes head;
    Bytes tail;
    for (const size_t size : {48, 32, 8, 96, 8}) {
        append(head, to_hash(Word{160 + tail.size()}));
        append(tail, to_hash(Word{size}));
        append(tail, Bytes(size, filler));
        tail.resize((tail.size() + 31) / 32 * 32);
        append(request, Bytes(size, filler++));
    }
    append(head, tail);
    return head;
}

TEST(Gaps, Eip6110CollectsValidDepositsInOrder) {
    const Bytecode emit = apply(op::CALLDATACOPY, {0, 0, op::CALLDATASIZE}) +
                          apply(op::LOG1, {0, op::CALLDATASIZE, generated::deposit_event});
    for (const char* fork : {"Prague", "Osaka"}) {
        TestChain chain(fork);
        chain.deploy(mainnet_deposit_contract, emit);
        chain.deploy(callee, emit);
        std::vector<Transaction> calls(3, TestChain::transaction(fee_market));
        Bytes expected;
        Bytes ignored;
        calls[0].to = calls[2].to = mainnet_deposit_contract;
        calls[0].data = deposit_log(0x10, expected);
        calls[1].data = deposit_log(0x20, ignored);
        calls[2].data = deposit_log(0x30, expected);
        Block block = chain.build(chain.start(), {calls});
        EXPECT_EQ(chain.built.requests[0], expected);
        EXPECT_EQ(chain.import(block), "valid");
        block.header.requests_hash = requests_hash({});
        EXPECT_TRUE(chain.import(block).starts_with("requestsHash is"));
    }
}

TEST(Gaps, Eip7825CapsCalldataAndAccessLists) {
    constexpr uint64_t cap = 16'777'216;
    for (const auto& [byte, most] : {std::pair{0, 1'675'621}, {1, 418'905}}) {
        Transaction full = TestChain::transaction(fee_market, cap);
        full.data.assign(most, byte);
        EXPECT_EQ(fate("Osaka", {full}), "included");
        full.data.push_back(byte);
        EXPECT_EQ(fate("Osaka", {full}), "insufficient gas for floor data gas cost");
        full.gas = Natural{cap + 40};
        EXPECT_EQ(fate("Osaka", {full}), "transaction gas limit too high");
        EXPECT_EQ(fate("Prague", {full}), "included");
    }
    Transaction keys = TestChain::transaction(access_list, cap);
    keys.access_list = {{callee, std::vector<Word>(8817)}};
    EXPECT_EQ(fate("Osaka", {keys}), "included");
    keys.access_list[0].keys.emplace_back();
    EXPECT_EQ(fate("Osaka", {keys}), "intrinsic gas too low");
    keys.access_list.assign(6981, {callee, {}});
    EXPECT_EQ(fate("Osaka", {keys}), "included");
    keys.access_list.emplace_back();
    EXPECT_EQ(fate("Osaka", {keys}), "intrinsic gas too low");
}

TEST(Gaps, Eip2930AndEip7702IntrinsicGas) {
    Transaction listed = TestChain::transaction(access_list);
    listed.data = {0, 1};
    listed.access_list = {{callee, {1, 1, 2}}, {callee, {}}};
    for (const char* fork :
         {"Berlin", "London", "Paris", "Shanghai", "Cancun", "Prague", "Osaka"}) {
        expect_least_gas(fork, listed, 21'000 + 4 + 16 + (2 * 2400) + (3 * 1900));
    }
    // Each authorization is paid for, valid or not.
    Transaction delegating = TestChain::transaction(set_code);
    delegating.signed_authorizations.resize(3);
    delegating.access_list = {{callee, {1}}};
    for (const char* fork : {"Prague", "Osaka"}) {
        expect_least_gas(fork, delegating, 21'000 + (3 * 25'000) + 2400 + 1900);
    }
}

TEST(Gaps, Eip2935HistoryStartsAtTheFork) {
    TestChain chain("CancunToPragueAtTime36");
    chain.deploy(to_address(generated::history_address),
                 sstore(apply(op::SUB, {op::NUMBER, 1}), apply(op::CALLDATALOAD, {0})));
    std::vector<Header> line{chain.start()};
    while (line.size() < 5) line.push_back(chain.extend(line.back()));
    const evm::State& state = chain.tree->head().state;
    for (uint64_t number = 0; number < 4; ++number) {
        const Word expected = number < 2 ? 0 : to_word(header_hash(line[number]));
        EXPECT_EQ(state.storage(to_address(generated::history_address), number), expected)
            << number;
    }
}

TEST(Gaps, Eip4844CombinationsOfBlobs) {
    const auto carrying = [](const std::vector<size_t>& counts) {
        std::vector<Transaction> transactions;
        for (const size_t count : counts) {
            Transaction& added = transactions.emplace_back(TestChain::transaction(blob));
            added.max_fee_per_blob_gas = 1;
            added.blob_hashes.assign(count, Word{1} << 248U);
        }
        return transactions;
    };
    for (size_t first = 1; first <= 6; ++first) {
        for (size_t second = 1; second <= 6; ++second) {
            for (const auto& [fork, most] :
                 {std::pair{"Cancun", 6U}, {"Prague", 9}, {"Osaka", 9}}) {
                EXPECT_EQ(fate(fork, carrying({first, second})),
                          first + second <= most ? "included"
                                                 : "blob gas would exceed maximum allowance");
            }
        }
    }
    EXPECT_EQ(fate("Prague", carrying({9})), "included");
    EXPECT_EQ(fate("Osaka", carrying({7})), "blob transaction has too many blobs");
    EXPECT_EQ(fate("Osaka", carrying(std::vector<size_t>(9, 1))), "included");
    EXPECT_NE(fate("Osaka", carrying(std::vector<size_t>(10, 1))), "included");
    EXPECT_EQ(fate("BPO2", carrying({6, 6, 6, 3})), "included");
    EXPECT_NE(fate("BPO2", carrying({6, 6, 6, 4})), "included");
}

TEST(Difficulty, IsRaisedToItsLeastOnlyAfterTheBombIsAdded) {
    evm::Evm evm;
    const evm::Header parent{.difficulty = 0x20000, .number = 899'999_n};
    const evm::Rules rules = evm::rules_of(evm::Fork::homestead);
    // The bomb is 128, and each ten seconds after the first ten take off 64.
    EXPECT_EQ(next_difficulty(evm, rules, parent, 20_n), 0x20000 + 64);
    EXPECT_EQ(next_difficulty(evm, rules, parent, 50_n), 0x20000);
}

TEST(Gaps, TheGlaciersDelayTheBomb) {
    for (const auto& [fork, delay] : {std::pair{"MuirGlacier", 9'000'000},
                                      {"ArrowGlacier", 10'700'000},
                                      {"GrayGlacier", 11'400'000}}) {
        TestChain chain(fork);
        chain.genesis.number = Natural{uint64_t{499'998} + delay};
        // At twelve seconds, only the bomb changes the difficulty.
        const Header before = chain.extend(chain.start());
        EXPECT_EQ(before.difficulty, 0x40000 + 4) << fork;
        Block block = chain.build(before);
        EXPECT_EQ(block.header.difficulty, before.difficulty + 8) << fork;
        block.header.difficulty = before.difficulty + 4;
        EXPECT_EQ(chain.import(block), "the header is invalid: invalid_difficulty");
    }
}

}  // namespace
}  // namespace assay::chain
