// The recorder and the detectors, on hand-made code and logs. python/tests has them on real chains.
#include <gtest/gtest.h>

#include <deque>

#include "chain/replay/history.hpp"
#include "crypto/keccak.hpp"
#include "hooks/false_transfers.hpp"
#include "hooks/recorder.hpp"
#include "hooks/sandwiches.hpp"
#include "sandbox.hpp"

namespace assay::testing {
namespace {

TEST(Recorder, MarksAllThatAFailureUndid) {
    const Address heir = to_address(Word{0xe1});
    Sandbox sandbox;
    hooks::Recorder recorder;
    sandbox.evm.set_interceptor(&recorder);
    sandbox.deploy(other, apply(op::LOG0, {0, 0}) + apply(op::SELFDESTRUCT, {heir}));
    for (const bool reverts : {true, false}) {
        sandbox.run(call(other, 7) + (reverts ? revert() : Bytecode(op::STOP)));
        const hooks::Trace trace = recorder.take();
        ASSERT_EQ(trace.calls.size(), 3);
        EXPECT_EQ(trace.calls[1].exit, evm::Exit::success);
        EXPECT_EQ(trace.calls[1].moves_ether(), !reverts);
        EXPECT_EQ(trace.calls[2].action, hooks::Action::self_destruct);
        EXPECT_EQ(trace.calls[2].to, heir);
        EXPECT_EQ(trace.calls[2].value, 107);
        EXPECT_EQ(trace.calls[2].is_reverted, reverts);
        EXPECT_EQ(trace.logs.at(0).call, 1);
    }
}

class Logs {
public:
    evm::Log make(const Address& address, std::string_view event, std::vector<Word> topics,
                  const std::vector<Word>& words) {
        topics.insert(topics.begin(), to_word(crypto::keccak256(as_bytes(event))));
        Bytes& data = data_.emplace_back();
        for (const Word& word : words) append(data, to_hash(word));
        return {address, topics_.emplace_back(topics), data};
    }

    evm::Log transfer(const Word& from, const Word& to, const Word& value) {
        return make(contract, "Transfer(address,address,uint256)", {from, to}, {value});
    }

private:
    std::deque<std::vector<Word>> topics_;
    std::deque<Bytes> data_;
};

/// A token whose every function returns the slot that its argument names: `totalSupply` slot 0.
class TokenState final : public evm::Source {
public:
    explicit TokenState(std::map<Word, Word> slots) : slots_(std::move(slots)) {}

    std::optional<evm::Account> account(const Address& /*address*/) override {
        const Bytecode code = return_word(sload(apply(op::CALLDATALOAD, {4})));
        return evm::Account{.code = evm::make_code(code.bytes)};
    }
    Word storage(const Address& /*address*/, const Word& key) override {
        if (!slots_.contains(key)) throw chain::UnknownState("not given");
        return slots_.at(key);
    }

private:
    std::map<Word, Word> slots_;
};

constexpr Word alice = 0xa;
constexpr Word bob = 0xb;

std::vector<hooks::FalseTransfer> lies(const std::vector<evm::Log>& logs,
                                       const std::map<Word, Word>& before,
                                       const std::map<Word, Word>& after) {
    TokenState first(before);
    TokenState last(after);
    Sandbox sandbox;
    return hooks::find_false_transfers(sandbox.evm, logs, first, last);
}

TEST(FalseTransfers, FindsAnUnloggedFeeAndADoublingSelfTransfer) {
    Logs logs;
    const auto fee =
        lies({logs.transfer(alice, bob, 10)}, {{alice, 10}, {bob, 0}}, {{alice, 0}, {bob, 9}});
    ASSERT_EQ(fee.size(), 1);
    EXPECT_EQ(fee[0].holder, to_address(bob));
    EXPECT_EQ(fee[0].logged_change.get_str(), "10");
    EXPECT_EQ(fee[0].real_change.get_str(), "9");
    EXPECT_EQ(lies({logs.transfer(alice, alice, 10)}, {{alice, 10}}, {{alice, 20}}).size(), 1);
}

TEST(FalseTransfers, SumsDoNotWrapAndUnknownBalancesStayUnknown) {
    Logs logs;
    const evm::Log half = logs.transfer(0, bob, Word{1} << 255);
    const auto found = lies({half, half}, {}, {});
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].logged_change.get_str(16), "1" + std::string(64, '0'));
    EXPECT_FALSE(found[0].balance_after);
}

TEST(FalseTransfers, PassesHonestTokens) {
    Logs logs;
    const Word self = to_word(contract);
    const evm::Log deposit = logs.make(contract, "Deposit(address,uint256)", {bob}, {10});
    const evm::Log mint = logs.transfer(0, bob, 10);
    EXPECT_TRUE(lies({deposit, mint}, {{bob, 0}}, {{bob, 10}}).empty());
    EXPECT_TRUE(lies({logs.transfer(0, bob, 5'000'000)}, {{bob, 0}}, {{bob, 4'999'998}}).empty());
    // A mint from the token's own address, and the same log where the supply did not grow.
    const evm::Log issue = logs.transfer(self, bob, 10);
    const std::map<Word, Word> empty{{0, 0}, {self, 0}, {bob, 0}};
    EXPECT_TRUE(lies({issue}, empty, {{0, 10}, {self, 0}, {bob, 10}}).empty());
    EXPECT_EQ(lies({issue}, empty, {{0, 0}, {self, 0}, {bob, 10}}).size(), 1);
    // Item 77 of an early collectible, and a fungible token that gives one unit for 77.
    const evm::Log item = logs.transfer(0, bob, 77);
    EXPECT_TRUE(lies({item}, {{bob, 0}}, {{bob, 1}, {77, bob}}).empty());
    EXPECT_EQ(lies({item}, {{bob, 0}}, {{bob, 1}}).size(), 1);
}

struct Order {
    uint64_t sender = 0;
    bool buys = false;
    uint64_t in = 0;
    uint64_t out = 0;
    uint64_t pool = 1;
};

/// On pools of Uniswap V4, whose logs count for the trader.
size_t victims_among(const std::vector<Order>& orders) {
    Logs logs;
    hooks::SandwichFinder finder;
    for (size_t index = 0; const Order& order : orders) {
        const Word paid = -Word{order.in};
        const evm::Log log =
            logs.make(contract, "Swap(bytes32,address,int128,int128,uint160,uint128,int24,uint24)",
                      {order.pool, 0xf00},
                      {order.buys ? paid : order.out, order.buys ? order.out : paid, 0, 0, 0, 0});
        finder.add(index++, to_address(Word{order.sender}), {&log, 1});
    }
    size_t victims = 0;
    for (const hooks::Sandwich& found : finder.sandwiches()) victims += found.victims.size();
    return victims;
}

TEST(Sandwiches, NeedOnePartyOnePoolOneAmountAndAGain) {
    const Order front{1, true, 100, 1000};
    const Order victim{2, true, 100, 900};
    const Order back{1, false, 1000, 110};
    EXPECT_EQ(victims_among({front, victim, back}), 1);
    EXPECT_EQ(victims_among({front, victim, {3, false, 5, 1}, {4, true, 9, 80}, back}), 2);
    EXPECT_EQ(victims_among({front, victim, back, front, victim, back}), 2);
    EXPECT_EQ(victims_among({front, back, victim, back}), 0);
    EXPECT_EQ(victims_among({front, {1, true, 10, 90}, back}), 0);
    EXPECT_EQ(victims_among({front, {2, true, 100, 900, 2}, back}), 0);
    EXPECT_EQ(victims_among({front, victim, {3, false, 1000, 110}}), 0);
    EXPECT_EQ(victims_among({front, victim, {1, false, 300, 40}}), 0);
    EXPECT_EQ(victims_among({front, victim, {1, false, 1000, 99}}), 0);
}

}  // namespace
}  // namespace assay::testing
