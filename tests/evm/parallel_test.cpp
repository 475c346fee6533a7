// Blocks run on threads, and in shuffled orders, must come to what running them in order does.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "sandbox.hpp"

namespace assay::testing {
namespace {

using evm::Exit;
using evm::Fork;
using evm::Parallelism;
using Lines = std::vector<std::string>;

Address account(uint64_t number) { return to_address(Word{0x1000 + number}); }
const Address coinbase = account(0);
const Word plenty = Word{1} << 80;

Bytecode increment(const Bytecode& key) { return sstore(key, apply(op::ADD, {sload(key), 1})); }

/// Runs the body only if the condition is not zero, wherever in the code it stands.
Bytecode when(const Bytecode& condition, const Bytecode& body) {
    return condition + op::ISZERO + op::PC + Bytecode{body.size() + 6, 2} + op::ADD + op::JUMPI +
           body + op::JUMPDEST;
}

struct Scenario {
    Fork fork = Fork::osaka;
    uint64_t gas_limit = 1'000'000'000;
    evm::State state;
    std::vector<evm::Transaction> transactions;
    /// Whether the state starts empty, and asks for what it needs.
    bool is_lazy = false;
    bool watches_each = false;
    std::map<Address, uint64_t> nonces;

    void deploy(const Address& address, const Bytecode& code, const Word& balance = 0) {
        state.set_account(address, {1, balance, evm::make_code(code.bytes)});
    }

    evm::Transaction& send(const Address& from, const Address& to, const Word& value = 0) {
        if (state.account(from) == nullptr) state.set_account(from, {.balance = plenty});
        return transactions.emplace_back(evm::Transaction{.sender = from,
                                                          .nonce = Natural{nonces[from]++},
                                                          .gas = 400'000_n,
                                                          .max_fee_per_gas = 2,
                                                          .max_priority_fee_per_gas = 2,
                                                          .to = to,
                                                          .value = value,
                                                          .data = {1}});
    }
};

struct RecordingSource : evm::Source {
    RecordingSource(const evm::State& state, Lines& lines) : truth(state), asked(lines) {}

    std::optional<evm::Account> account(const Address& address) override {
        asked.push_back("asked for " + to_hex(address));
        const evm::Account* found = truth.account(address);
        return found != nullptr ? std::optional{*found} : std::nullopt;
    }
    Word storage(const Address& address, const Word& key) override {
        asked.push_back("asked for " + to_hex(address) + " " + to_hex(key));
        return truth.storage(address, key);
    }

    const evm::State& truth;
    Lines& asked;
};

void describe(const evm::State& state, Lines& lines) {
    Lines found;
    for (const evm::AccountEntry& entry : state.accounts()) {
        if (entry.origin == evm::Origin::unread) continue;
        found.push_back(to_hex(entry.address) + " " + std::to_string(entry.nonce) + " " +
                        to_hex(entry.balance) + " " + to_hex(entry.code_bytes()) +
                        (entry.exists ? " exists" : "") + (entry.is_wiped ? " wiped" : "") +
                        (entry.is_changed ? " changed" : ""));
    }
    for (const evm::SlotEntry& slot : state.slots()) {
        if (slot.value.is_zero() && !slot.is_changed) continue;
        found.push_back(to_hex(state.accounts()[slot.account].address) + " " + to_hex(slot.key) +
                        " = " + to_hex(slot.value) + (slot.is_changed ? " changed" : ""));
    }
    std::ranges::sort(found);
    lines.insert(lines.end(), found.begin(), found.end());
}

/// All that a caller can learn from running the block. The first line says how it ended.
Lines outcome_of(const Scenario& scenario, evm::Evm& evm) {
    Lines lines{"valid"};
    RecordingSource source(scenario.state, lines);
    evm::State state = scenario.is_lazy ? evm::State(source) : scenario.state;
    evm.set_state(state);
    evm.set_rules(evm::rules_of(scenario.fork));
    evm.set_block({.coinbase = coinbase,
                   .number = 1000,
                   .gas_limit = Natural{scenario.gas_limit},
                   .base_fee = scenario.fork >= Fork::london ? 1U : 0U,
                   .blob_base_fee = 1});
    evm.set_block_hashes([&](uint64_t number) {
        lines.push_back("asked for block " + std::to_string(number));
        return number == 999 ? std::optional{to_hash(Word{7})} : std::nullopt;
    });
    std::vector<const evm::Transaction*> transactions;
    transactions.reserve(scenario.transactions.size());
    for (const evm::Transaction& each : scenario.transactions) transactions.push_back(&each);
    std::function<void()> watch;
    if (scenario.watches_each) watch = [&] { describe(state, lines); };
    try {
        if (const auto rejection = evm.process_transactions(transactions, watch)) {
            lines[0] = std::to_string(rejection->index) + " ";
            lines[0] += name_of(rejection->reason);
        }
    } catch (const InputError& error) {
        lines[0] = error.what();
    }
    for (const evm::Receipt& receipt : evm.receipts()) {
        // Which fault a frame names depends on whether its code has been decoded.
        lines.push_back(std::to_string(receipt.cumulative_gas_used) +
                        (receipt.outcome == Exit::success ? " succeeded" : " failed"));
        for (const evm::Log& log : receipt.logs) {
            lines.push_back(to_hex(log.address) + to_hex(log.topics[0]) + to_hex(log.data));
        }
    }
    lines.push_back("blob gas " + std::to_string(evm.blob_gas_used()));
    describe(state, lines);
    return lines;
}

/// A few accounts, which all transactions fight over.
class RandomScenario {
public:
    explicit RandomScenario(uint64_t seed) : random_(seed) {}

    Scenario make() {
        constexpr std::array forks{Fork::frontier, Fork::byzantium, Fork::london, Fork::osaka};
        Scenario scenario{.fork = forks[below(forks.size())],
                          .gas_limit = below(8) == 0 ? 2'000'000U : 1'000'000'000U,
                          .is_lazy = below(4) == 0,
                          .watches_each = below(4) == 0};
        for (uint64_t number = 1; number <= contracts; ++number) {
            scenario.deploy(account(number), code(), below(8));
            scenario.state.set_storage(account(number), below(3), below(3));
        }
        scenario.state.set_account(account(contracts + 1), {});
        scenario.state.set_storage(account(contracts + 2), 0, 1);
        if (below(2) == 0) scenario.deploy(coinbase, code());
        for (size_t count = 1 + below(40); count > 0; --count) add_transaction(scenario);
        return scenario;
    }

private:
    static constexpr uint64_t contracts = 4;
    static constexpr uint64_t first_sender = 9;

    uint64_t below(uint64_t bound) { return random_() % bound; }
    Address anyone() { return below(16) == 0 ? to_address(Word{3}) : account(below(12)); }

    void add_transaction(Scenario& scenario) {
        const Address to = below(3) == 0 ? anyone() : account(1 + below(contracts));
        evm::Transaction& sent = scenario.send(account(first_sender + below(12)), to, below(3));
        if (below(3) == 0) sent.gas = 60'000_n;
        if (below(4) == 0) sent.max_fee_per_gas = sent.max_priority_fee_per_gas = 1;
        if (below(4) == 0) sent.data.clear();
        if (below(200) == 0) sent.nonce += 1_n;
        if (below(100) == 0) sent.value = plenty - 800'000;
        if (below(12) == 0) {
            sent.is_creation = true;
            sent.gas = 400'000_n;
            sent.data = code().bytes;
        }
    }

    Bytecode value() {
        switch (below(8)) {
            case 0: return apply(op::BALANCE, {anyone()});
            case 1: return apply(op::EXTCODESIZE, {anyone()});
            case 2: return below(3) == 0 ? apply(op::EXTCODEHASH, {anyone()}) : op::GAS;
            case 3:
            case 4: return apply(op::CALL, {40'000, anyone(), Word{below(5)}, 0, 0, 0, 0});
            default: return sload(Word{below(3)});
        }
    }

    Bytecode sometimes(const Bytecode& body) {
        return when(apply(op::EQ, {apply(op::MOD, {value(), 5}), Word{below(5)}}), body);
    }

    Bytecode statement() {
        const Bytecode mortal = deploying(increment(0) + op::CALLER + op::SELFDESTRUCT);
        switch (below(14)) {
            case 0: return sometimes(apply(op::SELFDESTRUCT, {anyone()}));
            case 1: return sometimes(op::INVALID);
            case 2: return mstore(0, value()) + apply(op::LOG1, {0, 32, value()});
            case 3: return sometimes(sstore(2, apply(op::BLOCKHASH, {below(6) == 0 ? 998 : 999})));
            case 4: return sometimes(sstore(1, create(mortal)));
            case 5:
                return sometimes(to_memory(mortal) +
                                 sstore(1, apply(op::CREATE2, {1, 0, Word{mortal.size()}, 0})));
            case 6: return apply(op::CALL, {40'000, sload(1), 0, 0, 0, 0, 0});
            case 7:
            case 8: return increment(Word{below(3)});
            default: return sstore(Word{below(3)}, value());
        }
    }

    Bytecode code() {
        Bytecode all;
        for (size_t count = 1 + below(4); count > 0; --count) all += statement();
        return all;
    }

    std::mt19937_64 random_;
};

evm::Evm parallel_evm(unsigned threads, std::optional<uint64_t> shuffle) {
    evm::Evm evm;
    evm.set_parallelism(Parallelism{threads, shuffle});
    return evm;
}

/// Runs it in many orders, which must all end as `ending`, and counts how transactions took effect.
evm::ParallelCounts run_shuffled(const Scenario& scenario, const std::string& ending = "valid") {
    evm::Evm in_order;
    const Lines expected = outcome_of(scenario, in_order);
    EXPECT_EQ(expected[0], ending);
    evm::Evm shuffled = parallel_evm(1, 1);
    for (int turn = 0; turn < 20; ++turn) EXPECT_EQ(outcome_of(scenario, shuffled), expected);
    return shuffled.parallel_counts();
}

TEST(Parallel, AgreesWithRunningInOrderOnRandomSchedules) {
    evm::Evm in_order;
    std::array evms{parallel_evm(1, 1), parallel_evm(3, 2), parallel_evm(2, std::nullopt)};
    std::map<std::string, int> endings;
    for (uint64_t seed = 0; seed < 1000; ++seed) {
        const Scenario scenario = RandomScenario(seed).make();
        const Lines expected = outcome_of(scenario, in_order);
        ++endings[expected[0].substr(expected[0].rfind(' ') + 1)];
        for (evm::Evm& evm : evms) ASSERT_EQ(outcome_of(scenario, evm), expected) << seed;
    }
    for (const Exit exit : {Exit::block_gas_exceeded, Exit::nonce_too_high}) {
        EXPECT_GT(endings[std::string{name_of(exit)}], 5) << name_of(exit);
    }
    EXPECT_GT(endings["valid"], 500);
    EXPECT_GT(endings["given"], 2);
    const evm::ParallelCounts counts = evms[0].parallel_counts();
    EXPECT_GT(std::min({counts.at_first_try, counts.at_second_try, counts.directly}), 500);
}

TEST(Parallel, CallsNestToTheDepthLimitOnWorkers) {
    // On later forks that depth takes more gas than is ever run ahead.
    Scenario scenario{.fork = Fork::homestead};
    const Bytecode gas = apply(op::SUB, {op::GAS, 100});
    const Bytecode code = increment(0) + apply(op::CALL, {gas, op::ADDRESS, 0, 0, 0, 0, 0});
    scenario.state.set_account(coinbase, {.balance = 1});
    for (uint64_t i = 1; i <= 2; ++i) {
        scenario.deploy(account(10 + i), code);
        scenario.send(account(i), account(10 + i)).gas = 10'000'000_n;
    }
    evm::Evm evm = parallel_evm(3, 1);
    const std::string deepest = to_hex(account(12)) + " 0x0 = 0x401 changed";
    EXPECT_TRUE(std::ranges::contains(outcome_of(scenario, evm), deepest));
    EXPECT_EQ(evm.parallel_counts().at_first_try, 2);
}

TEST(Parallel, PaymentsToOneAccountDoNotConflict) {
    Scenario scenario;
    scenario.state.set_account(coinbase, {.balance = 1});
    scenario.deploy(contract, increment(op::CALLER) + call(other, 1), 5);
    scenario.deploy(other, op::STOP);
    for (uint64_t i = 1; i <= 10; ++i) scenario.send(account(i), contract, 3);
    EXPECT_EQ(run_shuffled(scenario).at_first_try, 200);
}

TEST(Parallel, ReadingTheCoinbaseSeesEveryEarlierFee) {
    Scenario scenario;
    scenario.state.set_account(coinbase, {.balance = 1});
    scenario.deploy(contract, sstore(op::CALLER, apply(op::BALANCE, {op::COINBASE})));
    for (uint64_t i = 1; i <= 10; ++i) scenario.send(account(i), contract);
    EXPECT_GT(run_shuffled(scenario).at_second_try, 0);
}

TEST(Parallel, APayerRunsOutOfFundsInOrder) {
    Scenario scenario;
    scenario.deploy(contract, sstore(op::CALLER, call(other, 2)), 9);
    scenario.deploy(other, op::STOP);
    for (uint64_t i = 1; i <= 10; ++i) scenario.send(account(i), contract);
    run_shuffled(scenario);
}

TEST(Parallel, AnErrorOnStaleStateIsDropped) {
    const Bytecode endless = op::PC + Bytecode{4} + op::ADD + op::JUMPDEST + op::DUP1 + op::JUMP;
    for (const Bytecode& trap : {apply(op::BLOCKHASH, {998}), endless}) {
        Scenario scenario{.fork = Fork::prague, .gas_limit = INT64_MAX};
        scenario.deploy(contract,
                        when(op::CALLVALUE, sstore(0, 1)) + when(sload(0) + op::ISZERO, trap));
        scenario.send(account(1), contract, 1);
        scenario.send(account(2), contract);
        scenario.send(account(3), contract).gas = Natural{uint64_t{1} << 60U};
        run_shuffled(scenario);
    }
}

TEST(Parallel, BlobsPastTheLimitOfTheBlockAreRejected) {
    Scenario scenario{.fork = Fork::cancun};
    for (uint64_t i = 1; i <= 5; ++i) {
        evm::Transaction& sent = scenario.send(account(i), other);
        sent.type = 3_n;
        sent.max_fee_per_blob_gas = 1;
        sent.blob_hashes.assign(2, Word{1} << 248);
    }
    run_shuffled(scenario, "3 " + std::string{name_of(Exit::block_blob_gas_exceeded)});
}

}  // namespace
}  // namespace assay::testing
