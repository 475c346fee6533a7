#include "evm/evm.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "evm/machine.hpp"
#include "sandbox.hpp"

namespace assay::testing {
namespace {

using evm::Exit;
using evm::Fork;
using evm::Machine;
using evm::Origin;

constexpr uint64_t endless_gas = INT64_MAX;

Bytecode add(const Bytecode& a, const Bytecode& b) { return apply(op::ADD, {a, b}); }

/// Runs the body `count` times. It must start at position 0, and leave the stack as it was.
Bytecode loop(int count, const Bytecode& body) {
    const Bytecode start = count;
    return start + op::JUMPDEST + body + 1 + op::SWAP1 + op::SUB + op::DUP1 + Word{start.size()} +
           op::JUMPI;
}

TEST(Frames, NestToTheDepthLimitWithFullStacks) {
    evm::Tracer tracer;
    for (evm::Tracer* each : {&tracer, static_cast<evm::Tracer*>(nullptr)}) {
        Sandbox box;
        box.evm.set_tracer(each);
        const Bytecode code = sstore(0, add(sload(0), 1)) + repeat(1017, op::PC) + call(contract);
        EXPECT_EQ(box.run(code, endless_gas).exit, Exit::success);
        EXPECT_EQ(box.stored(0), 1025);
    }
}

TEST(Frames, StartWithCleanMemory) {
    Sandbox box;
    box.deploy(other, apply(op::MLOAD, {640}) + mstore(640, 7) + 0 + op::MSTORE +
                          apply(op::RETURN, {0, 32}));
    EXPECT_EQ(to_word(box.run(call(other) + call(other) + apply(op::RETURN, {0, 32})).output), 0);
}

TEST(Frames, UndoAllThatAFailedChildDid) {
    Sandbox box;
    box.deploy(other, sstore(1, 5) + apply(op::TSTORE, {1, 5}) + apply(op::LOG0, {0, 8}) +
                          create(deploying(op::STOP)) + call(sender, 3) + revert());
    const evm::Outcome outcome = box.run(apply(op::LOG1, {0, 0, 9}) + call(other, 10));
    ASSERT_EQ(outcome.logs.size(), 1);
    EXPECT_EQ(outcome.logs[0].topics[0], 9);
    EXPECT_EQ(box.state.storage(other, 1), 0);
    EXPECT_EQ(box.state.account(other)->balance, 100);
    EXPECT_EQ(box.state.account(other)->nonce, 1);
    EXPECT_EQ(std::ranges::count_if(box.state.accounts(), &evm::AccountEntry::exists), 3);
    EXPECT_TRUE(box.state.changed_accounts().empty());
}

TEST(Frames, RunCodeThatWasJustCreated) {
    Sandbox box;
    const Bytecode code = create(deploying(return_word(42))) + call(op::DUP6);
    EXPECT_EQ(to_word(box.run(code + apply(op::RETURN, {0, 32})).output), 42);
}

TEST(Memory, AnEmptyRangeMayBeAnywhere) {
    const Bytecode far = Word::max();
    const Bytecode code = apply(op::KECCAK256, {far, 0}) + apply(op::MCOPY, {far, far, 0}) +
                          apply(op::CODECOPY, {far, far, 0}) + apply(op::LOG0, {far, 0}) +
                          apply(op::CALL, {op::GAS, 4, 0, far, 0, far, 0}) +
                          apply(op::CREATE, {0, far, 0}) + return_word(op::MSIZE);
    Sandbox box;
    const evm::Outcome outcome = box.run(code);
    EXPECT_EQ(outcome.exit, Exit::success);
    EXPECT_EQ(to_word(outcome.output), 0);
}

TEST(Memory, IsPaidForBeforeItIsAllocated) {
    Sandbox box;
    for (const Word& offset : {Word{1} << 45, Word{UINT64_MAX - 31}, Word{1} << 64, Word::max()}) {
        EXPECT_EQ(box.run(mstore(offset, 1), endless_gas).exit, Exit::out_of_gas);
    }
}

TEST(Memory, PastTheLimitIsAnErrorThatChangesNothing) {
    Sandbox box;
    EXPECT_THROW(box.run(sstore(0, 1) + mstore(Word{1} << 33, 1), endless_gas), InputError);
    EXPECT_EQ(box.stored(0), 0);
    EXPECT_EQ(to_word(box.run(return_word(3)).output), 3);
}

TEST(Scratch, DoesNotGrowOverAMillionPrecompileCalls) {
    Sandbox box;
    const auto capacity_after = [&](int calls) {
        EXPECT_EQ(box.run(loop(calls, call(3, 0, 1) + op::POP), endless_gas).exit, Exit::success);
        return box.evm.machine().scratch_capacity();
    };
    const size_t after_one = capacity_after(1);
    EXPECT_GT(after_one, 0);
    EXPECT_EQ(capacity_after(1'000'000), after_one);
}

TEST(Cache, FollowsTheFork) {
    Sandbox box;
    EXPECT_EQ(box.run(op::PUSH0).exit, Exit::success);
    box.evm.set_rules(evm::rules_of(Fork::paris));
    EXPECT_EQ(box.call(contract).exit, Exit::invalid_opcode);
    box.evm.set_rules(evm::rules_of(Fork::shanghai));
    EXPECT_EQ(box.call(contract).exit, Exit::success);
}

TEST(HashMemo, GivesTheTrueHashWhateverItHasSeen) {
    evm::HashMemo memo;
    for (uint64_t turn = 0; turn < 20'000; ++turn) {
        assay::Bytes input(std::array<size_t, 3>{32, 64, 65}[turn % 3]);
        Word{turn % 2 == 0 ? turn % 5000 : turn % 5}.store(input.data());
        input.back() = turn % 4;
        ASSERT_EQ(memo.keccak(input), to_word(crypto::keccak256(input)));
    }
}

TEST(BlockHash, ThatIsMissingIsAnError) {
    Sandbox box;
    box.evm.set_block_hashes(
        [](uint64_t number) { return number == 999 ? std::optional{to_hash(77)} : std::nullopt; });
    EXPECT_EQ(to_word(box.run(return_word(apply(op::BLOCKHASH, {999}))).output), 77);
    EXPECT_EQ(to_word(box.run(return_word(apply(op::BLOCKHASH, {1}))).output), 0);
    EXPECT_THROW(box.run(apply(op::BLOCKHASH, {998})), InputError);
}

TEST(State, ACopyIsASnapshot) {
    Sandbox box;
    box.deploy(contract, sstore(0, add(sload(0), 1)));
    const evm::State before = box.state;
    box.call(contract);
    box.call(contract);
    EXPECT_EQ(box.stored(0), 2);
    box.state = before;
    box.call(contract);
    EXPECT_EQ(box.stored(0), 1);
    EXPECT_EQ(before.storage(contract, 0), 0);
}

TEST(State, KnowsWhatChangedAndWhatWasMissing) {
    Sandbox box;
    box.state.set_storage(contract, 1, 5);
    box.run(sstore(1, 6) + sstore(1, 5) + sstore(2, 7) + sload(3));
    ASSERT_EQ(box.state.changed_slots().size(), 1);
    EXPECT_EQ(box.state.slots()[box.state.changed_slots()[0]].key, 2);
    for (const evm::SlotEntry& slot : box.state.slots()) {
        EXPECT_EQ(slot.origin, slot.key == 1 ? Origin::given : Origin::fetched);
    }
    box.state.forget_changes();
    EXPECT_TRUE(box.state.changed_accounts().empty());
    EXPECT_FALSE(box.state.account(contract)->is_changed);
}

TEST(State, AsksItsSourceOnceAndNotAfterADeletion) {
    struct Counting : evm::Source {
        std::optional<evm::Account> account(const Address& address) override {
            if (address != contract) return std::nullopt;
            const Bytecode code = sload(1) + sstore(2, sload(1)) + apply(op::SELFDESTRUCT, {0});
            return evm::Account{.code = evm::make_code(code.bytes), .has_unlisted_storage = true};
        }
        Word storage(const Address& /*address*/, const Word& /*key*/) override { return ++reads; }
        uint64_t reads = 0;
    } source;
    Sandbox box(Fork::london);
    box.state = evm::State(source);
    EXPECT_EQ(box.call(contract).exit, Exit::success);
    EXPECT_EQ(source.reads, 2);
    EXPECT_EQ(box.state.account(contract), nullptr);
    EXPECT_EQ(to_word(box.run(return_word(add(sload(1), sload(9)))).output), 0);
    EXPECT_TRUE(box.state.account(contract)->is_wiped);
}

TEST(Transactions, FileReceiptsUnlessInvalid) {
    Sandbox box;
    box.deploy(contract, apply(op::LOG0, {0, 0}) + return_word(8));
    box.evm.enter_block(1, {.coinbase = other, .gas_limit = 1'000'000_n, .base_fee = 7});
    evm::Transaction transaction{.sender = sender,
                                 .gas = 50'000_n,
                                 .max_fee_per_gas = 10,
                                 .max_priority_fee_per_gas = 10,
                                 .to = contract};
    constexpr uint64_t gas = 21'000 + 375 + (6 * 3) + 3 + 3;
    EXPECT_EQ(box.evm.process_transaction(transaction), Exit::none);
    EXPECT_EQ(to_word(box.evm.output()), 8);
    EXPECT_EQ(box.evm.process_transaction(transaction), Exit::nonce_too_low);
    transaction.nonce = 1_n;
    EXPECT_EQ(box.evm.process_transaction(transaction), Exit::none);
    ASSERT_EQ(box.evm.receipts().size(), 2);
    EXPECT_EQ(box.evm.receipts()[1].gas_used, gas);
    EXPECT_EQ(box.evm.receipts()[1].cumulative_gas_used, 2 * gas);
    EXPECT_EQ(box.evm.receipts()[0].logs[0].address, contract);
    EXPECT_EQ(box.state.account(other)->balance, 2 * gas * 3);
}

TEST(BlobFee, FollowsTheSeriesUpToTheGreatestWord) {
    EXPECT_EQ(Machine::taylor_exponential(0_n, 3338477_n), 1);
    EXPECT_EQ(Machine::taylor_exponential(10485760_n, 3338477_n), 23);
    EXPECT_EQ(Machine::taylor_exponential(Natural::too_large(), 3338477_n), Word::max());
}

TEST(Interceptor, PranksAndAnswers) {
    struct Cheats : evm::Interceptor {
        std::optional<Exit> enter_frame(Machine& machine) override {
            if (machine.get_message().target == other) machine.edit_message().caller = other;
            if (machine.get_message().target != to_address(Word{0x77})) return std::nullopt;
            machine.edit_block().timestamp = 123;
            machine.set_output(machine.bytes_of_word(5, 32_n));
            return Exit::success;
        }
    } cheats;
    Sandbox box;
    box.evm.set_interceptor(&cheats);
    box.deploy(other, sstore(0, op::CALLER));
    box.run(call(other) + call(0x77) + sstore(0, apply(op::MLOAD, {0})) + sstore(1, op::TIMESTAMP));
    EXPECT_EQ(box.state.storage(other, 0), to_word(other));
    EXPECT_EQ(box.stored(0), 5);
    EXPECT_EQ(box.stored(1), 123);
}

TEST(Interceptor, HidesARevertThatIsStillUndone) {
    struct Forgiving : evm::Interceptor {
        Exit report_frame(Machine& /*machine*/, Exit /*exit*/) override { return Exit::success; }
    } forgiving;
    Sandbox box;
    box.evm.set_interceptor(&forgiving);
    box.deploy(other, sstore(0, 1) + revert());
    box.run(sstore(0, call(other)));
    EXPECT_EQ(box.stored(0), 1);
    EXPECT_EQ(box.state.storage(other, 0), 0);
}

TEST(Interceptor, StopsARunByThrowing) {
    struct Stopping : evm::Interceptor {
        void log(Machine& /*machine*/, const evm::Log& /*log*/) override {
            throw std::runtime_error("stop");
        }
    } stopping;
    Sandbox box;
    box.evm.set_interceptor(&stopping);
    box.deploy(other, apply(op::LOG0, {0, 0}));
    EXPECT_THROW(box.run(sstore(0, 1) + call(other)), std::runtime_error);
    EXPECT_EQ(to_word(box.run(return_word(sload(0))).output), 0);
}

TEST(Tracer, SeesEachInstructionAndFrame) {
    struct Recording : evm::Tracer {
        void enter_frame(Machine& /*machine*/) override { text += "( "; }
        void before_instruction(Machine& /*machine*/, const evm::Step& step) override {
            text += std::to_string(step.pc) + ':' + std::to_string(step.stack.size());
        }
        void after_instruction(uint64_t cost, Exit /*exit*/) override {
            text += '$' + std::to_string(cost) + ' ';
        }
        void exit_frame(Machine& /*machine*/, Exit exit) override { text += name_of(exit); }
        std::string text;
    } recording;
    Sandbox box;
    box.evm.set_tracer(&recording);
    box.run(mstore(0, 1) + op::ADD);
    EXPECT_EQ(recording.text, "( 0:0$3 2:1$3 4:2$6 5:0$0 stack_underflow");
}

TEST(Tracer, ReportsTheFirstFaultInTheOrderOfTheSpecification) {
    evm::Tracer tracer;
    Sandbox box;
    box.evm.set_tracer(&tracer);
    EXPECT_EQ(box.run(op::ISZERO, 0).exit, Exit::stack_underflow);
    EXPECT_EQ(box.run(op::DUP1, 0).exit, Exit::out_of_gas);
    EXPECT_EQ(box.run(op::SWAP1, 0).exit, Exit::out_of_gas);
    EXPECT_EQ(box.run(op::SWAP1, 3).exit, Exit::stack_underflow);
    EXPECT_EQ(box.run(repeat(1025, op::PC), 2048).exit, Exit::out_of_gas);
    EXPECT_EQ(box.run(apply(op::RETURNDATACOPY, {0, 0, 1}) + op::POP).exit,
              Exit::return_data_out_of_bounds);
}

}  // namespace
}  // namespace assay::testing
