// The threaded loop, in each variant, must do what the stepping loop does.

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "effects.hpp"
#include "evm/jump_destinations.hpp"
#include "evm/threaded/fused_sequences.hpp"
#include "sandbox.hpp"

namespace assay::testing {
namespace {

using evm::Decoding;
using evm::Exit;
using evm::Fork;
using Random = std::mt19937_64;

class Loops : public ::testing::Test {
protected:
    Loops() { stepping_.evm.set_tracer(&tracer_); }

    /// Runs the code twice on each loop, the second time as it was decoded by the first.
    Exit compare(const Bytecode& code, uint64_t gas = 1'000'000, Fork fork = Fork::osaka,
                 const Bytecode& callee = {}) {
        Exit exit = Exit::none;
        const auto run = [&](Sandbox& box) {
            const Bytes input = Bytecode{Word::max() / 7}.bytes;
            box.state = {};
            box.deploy(contract, code);
            box.deploy(other, callee);
            box.evm.set_rules(evm::rules_of(fork));
            box.evm.set_block({.number = 0});
            const std::string first = effects(box, box.call(contract, gas, input));
            const evm::Outcome second = box.call(contract, gas, input);
            exit = second.exit;
            return first + '\n' + effects(box, second);
        };
        std::vector<std::string> results;
        results.reserve(threaded_.size());
        for (Sandbox& box : threaded_) results.push_back(run(box));
        const std::string expected = run(stepping_);
        for (size_t i = 0; i < results.size(); ++i) {
            EXPECT_EQ(results[i], expected)
                << "variant " << i << " on " << to_hex(code.bytes) << " with gas " << gas;
        }
        return exit;
    }

private:
    evm::Tracer tracer_;
    Sandbox stepping_;
    std::array<Sandbox, 5> threaded_{
        Sandbox{Fork::osaka, crypto::this_cpu(), Decoding::when_hot},
        Sandbox{Fork::osaka, crypto::this_cpu(), Decoding::at_once},
        Sandbox{Fork::osaka, crypto::this_cpu(), Decoding::never},
        Sandbox{Fork::osaka, crypto::Cpu::portable, Decoding::at_once},
        Sandbox{Fork::osaka, crypto::Cpu::portable, Decoding::never},
    };
};

Word random_word(Random& random) {
    const Word full{random(), random(), random(), random()};
    switch (random() % 8) {
        case 0: return full;
        case 1: return full >> (random() % 256);
        case 2: return -Word{random() % 3};
        case 3: return Word{1} << (random() % 256);
        case 4: return random() % 2;
        default: return random() % 300;
    }
}

/// Returns memory, with the gas left and the top of the stack written after its first kilobyte.
Bytecode report(int words) {
    Bytecode code = op::GAS;
    for (int i = 0; i <= words; ++i) code += Bytecode{1024 + (32 * i)} + op::MSTORE;
    return code + apply(op::RETURN, {0, op::MSIZE});
}

/// Sections of one size, each with a JUMPDEST first, that jump to each other and seldom fail.
Bytecode random_program(Random& random) {
    constexpr size_t section_size = 160;
    constexpr size_t sections = 5;
    const auto destination = [&] { return Word{section_size * (1 + (random() % sections))}; };
    Bytecode code;
    for (size_t section = 1; section <= sections; ++section) {
        if (section > 1) code += op::JUMPDEST;
        int height = 0;
        while (code.size() + 40 < section * section_size) {
            const auto opcode = static_cast<op::Opcode>(random());
            const generated::OpcodeInfo& info = generated::opcode_table[opcode];
            const bool is_rare = info.name.empty() || info.ends_block || opcode >= op::LOG0;
            if (is_rare && random() % (info.stack_need == 0 ? 300 : 6) != 0) continue;
            if (random() % 16 == 0 && height > 0) {
                code += destination();
                if (random() % 2 == 0) code += Bytecode{op::DUP1} + op::POP;
                code += random() % 4 == 0 ? op::JUMP : op::JUMPI;
                --height;
            } else if (random() % 100 == 0) {
                code += call(other, static_cast<int>(random() % 2));
                ++height;
            } else if (info.immediate_size != 0 || height < info.stack_need) {
                const Word word = random_word(random);
                code +=
                    Bytecode{word, std::min<size_t>(32, byte_length(word) + 1 + (random() % 4))};
                ++height;
            } else {
                code += opcode;
                height += info.stack_change;
            }
        }
        code.bytes.resize(section * section_size, op::JUMPDEST);
    }
    return code + op::JUMPDEST + report(1);
}

TEST_F(Loops, AgreeOnRandomPrograms) {
    Random random(1);
    std::map<Exit, int> exits;
    for (int round = 0; round < 4000 && !HasFailure(); ++round) {
        const auto fork = round % 2 == 0 ? Fork::osaka : static_cast<Fork>(random() % 18);
        const uint64_t gas = random() % (round % 4 == 0 ? 500 : 100'000);
        ++exits[compare(random_program(random), gas, fork, random_program(random))];
    }
    EXPECT_GT(exits[Exit::success], 200);
    EXPECT_GT(exits[Exit::out_of_gas], 200);
}

TEST_F(Loops, AgreeOnRandomBytes) {
    Random random(2);
    for (int round = 0; round < 3000 && !HasFailure(); ++round) {
        Bytecode code;
        for (int i = 0; i < 8; ++i) code += static_cast<int>(random() % 48);
        for (size_t i = random() % 40; i > 0; --i) {
            code.bytes.push_back(random() % 2 == 0 ? random() : op::JUMP + (random() % 12));
        }
        compare(code, 5000);
    }
}

/// Runs the sequence on a random stack that has some valid destinations, and reports that
/// stack.
Bytecode around(const evm::Sequence& sequence, Random& random) {
    constexpr int stack_words = 32;
    constexpr uint64_t destination = 2000;
    Bytecode code;
    const auto operand = [&] {
        return evm::is_jump(sequence.last()) && random() % 2 == 0 ? destination
                                                                  : random_word(random);
    };
    for (int i = 0; i < stack_words; ++i) code += operand();
    code += op::JUMPDEST;
    for (size_t i = 0; i < sequence.length; ++i) {
        const auto opcode = static_cast<op::Opcode>(sequence.opcodes[i]);
        if (sequence.has_static_jump() && i + 2 == sequence.length) {
            code += Word{destination};
        } else if (const size_t size = generated::opcode_table[opcode].immediate_size) {
            code += Bytecode{operand(), size - (random() % 4)};
        } else {
            code += opcode;
        }
    }
    code += report(20);
    code.bytes.resize(destination, op::STOP);
    return code + op::JUMPDEST + report(21);
}

TEST_F(Loops, AgreeOnEachFusedSequence) {
    Random random(3);
    for (const evm::Sequence& sequence : evm::fused::sequences) {
        int successes = 0;
        for (int round = 0; round < 2000 && successes < 8 && !HasFailure(); ++round) {
            successes += compare(around(sequence, random)) == Exit::success ? 1 : 0;
        }
        ASSERT_GT(successes, 0) << to_hex(sequence.view());
    }
}

TEST(FusedSequences, HoldEachOfTheirStarts) {
    std::set<Bytes> all;
    for (const evm::Sequence& sequence : evm::fused::sequences) {
        EXPECT_TRUE(all.insert(to_bytes(sequence.view())).second) << to_hex(sequence.view());
    }
    for (const evm::Sequence& sequence : evm::fused::sequences) {
        const size_t start = sequence.length - (sequence.has_static_jump() ? 2 : 1);
        EXPECT_TRUE(start == 1 || all.contains(to_bytes(sequence.view().first(start))))
            << to_hex(sequence.view());
    }
}

TEST_F(Loops, AgreeAtTheLimitsOfTheStack) {
    EXPECT_EQ(compare(repeat(1024, op::PUSH0)), Exit::success);
    EXPECT_EQ(compare(repeat(1025, op::PUSH0)), Exit::stack_overflow);
    EXPECT_EQ(compare(repeat(1024, op::PC) + op::JUMPDEST + op::DUP1 + op::POP),
              Exit::stack_overflow);
    EXPECT_EQ(compare(repeat(600, op::PC) + op::JUMPDEST + repeat(600, op::POP)), Exit::success);
    EXPECT_EQ(compare(repeat(600, op::PC) + repeat(601, op::POP)), Exit::stack_underflow);
    EXPECT_EQ(compare(repeat(16, op::PC) + op::SWAP16), Exit::stack_underflow);
}

TEST_F(Loops, AgreeOnEveryAmountOfGas) {
    const Bytecode code = mstore(64, op::GAS) + repeat(3, op::JUMPDEST) +
                          apply(op::KECCAK256, {0, 96}) + op::PC + op::ADD + report(1);
    for (uint64_t gas = 0; gas < 220; ++gas) compare(code, gas);
    EXPECT_EQ(compare(code, 220), Exit::success);
}

TEST_F(Loops, AgreeWhenCodeTurnsHotWhileItsCallerWaits) {
    // The outer call runs the code itself; the inner one, which has no input, loops until it is
    // hot.
    const Bytecode outer = sstore(0, call(contract)) + report(0);
    const Bytecode fork = apply(op::JUMPI, {Bytecode{100, 2}, op::CALLDATASIZE});
    Bytecode code = fork + 3000 + op::JUMPDEST + 1 + op::SWAP1 + op::SUB + op::DUP1 + 8 + op::JUMPI;
    code.bytes.resize(100, op::STOP);
    EXPECT_EQ(compare(code + op::JUMPDEST + outer), Exit::success);
}

TEST_F(Loops, AgreeOnLongRunsAndCutOffCode) {
    EXPECT_EQ(compare(repeat(5000, op::JUMPDEST) + report(0)), Exit::success);
    EXPECT_EQ(compare(Bytecode{1} + repeat(2000, Bytecode{Word::max()} + op::MUL) + report(1)),
              Exit::success);
    for (int opcode = op::PUSH1; opcode <= op::PUSH32; ++opcode) {
        EXPECT_EQ(compare(Bytecode{static_cast<op::Opcode>(opcode)} + op::JUMP), Exit::success);
    }
}

TEST_F(Loops, RefuseDestinationsThatOnlyLookRight) {
    const Bytecode landing = repeat(40, op::JUMPDEST);
    for (const Word& high : {Word{1} << 32, Word{1} << 64, Word{1} << 255, -Word{64}}) {
        EXPECT_EQ(compare(apply(op::JUMP, {high + 36}) + landing), Exit::invalid_jump);
    }
    EXPECT_EQ(compare(apply(op::JUMP, {Word::max()})), Exit::invalid_jump);
    EXPECT_EQ(compare(apply(op::JUMP, {4}) + int{op::JUMPDEST}), Exit::invalid_jump);
    EXPECT_EQ(compare(apply(op::JUMP, {0})), Exit::invalid_jump);
    EXPECT_EQ(compare(apply(op::JUMPI, {0, 0})), Exit::success);
}

TEST(JumpDestinations, EachWayAgreesWithThePlainScan) {
    Random random(4);
    evm::Arena arena;
    for (size_t round = 1; round <= 300; ++round) {
        // From nearly all PUSH opcodes, which defeats the search, to nearly none.
        Bytes bytes(1500);
        for (uint8_t& byte : bytes) {
            const bool pushes = random() % (round + 4) < 4;
            byte = pushes ? op::PUSH1 + (random() % 32) : random() % 2 ? op::JUMPDEST : random();
        }
        const evm::SharedCode code = evm::make_code(bytes);
        evm::JumpDestinations scanned(code->bytes(), arena);
        for (const crypto::Cpu cpu : {crypto::Cpu::portable, crypto::this_cpu()}) {
            // A tracer and the threaded loop may take turns on the same code.
            evm::JumpDestinations shared(code->bytes(), arena);
            for (uint64_t pc = 0; pc < bytes.size() + 100; ++pc) {
                const bool expected = scanned.contains_by_plain_scan(pc);
                ASSERT_EQ(evm::JumpDestinations(code->bytes(), arena).contains(pc, cpu), expected);
                ASSERT_EQ(random() % 8 == 0 ? shared.contains(pc, cpu)
                                            : shared.contains_by_plain_scan(pc),
                          expected);
            }
        }
        arena.clear();
    }
}

}  // namespace
}  // namespace assay::testing
