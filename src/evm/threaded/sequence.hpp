// A sequence is a run of instructions that one handler executes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "evm/threaded/threaded_code.hpp"
#include "generated/opcodes.hpp"

namespace assay::evm {

namespace op = generated::op;

/// In decoded code, PUSH4 stands for each PUSH of 1 to 4 bytes, with its data widened to 4 bytes.
inline constexpr uint8_t short_push = op::PUSH4;
/// And PUSH32 stands for the longer ones.
inline constexpr uint8_t long_push = op::PUSH32;
/// A JUMPDEST only costs gas, so it is left out of its own block. In a sequence it stands for the
/// end of a block whose last instruction does not end it.
inline constexpr uint8_t fall_through = op::JUMPDEST;

/// What an opcode that exists is decoded as.
constexpr uint8_t decoded_as(uint8_t opcode) {
    const size_t size = generated::opcode_table[opcode].immediate_size;
    if (size == 0) return opcode;
    return size <= sizeof(uint32_t) ? short_push : long_push;
}

constexpr bool is_jump(uint8_t opcode) { return opcode == op::JUMP || opcode == op::JUMPI; }

/// Whether its handler uses only the primitives of a Window, and so can be part of a sequence.
constexpr bool is_light(uint8_t opcode) {
    constexpr std::array others = {
        op::ADDRESS, op::CALLER, op::CALLVALUE, op::CALLDATALOAD, op::CALLDATASIZE,
        op::POP,     op::MLOAD,  op::MSTORE,    op::MSTORE8,      op::JUMP,
        op::JUMPI,   op::PC,     op::GAS,       op::JUMPDEST,     op::RETURNDATASIZE};
    if (generated::opcode_table[opcode].name.empty()) return false;
    return (opcode >= op::ADD && opcode < op::KECCAK256 && opcode != op::EXP) ||
           (opcode >= op::PUSH0 && opcode <= op::SWAP16) || std::ranges::contains(others, opcode);
}

/// What a run of instructions does to the stack, in words above its first height.
struct StackUse {
    int need = 0;
    int growth = 0;
    int change = 0;

    constexpr void add(int next_need, int next_growth, int next_change) {
        need = std::max(need, next_need - change);
        growth = std::max(growth, change + next_growth);
        change += next_change;
    }
};

struct Sequence {
    static constexpr size_t longest = 8;

    constexpr Sequence() = default;
    constexpr Sequence(std::initializer_list<uint8_t> list) : length(list.size()) {
        std::ranges::copy(list, opcodes.begin());
    }

    [[nodiscard]] constexpr std::span<const uint8_t> view() const {
        return {opcodes.data(), length};
    }
    [[nodiscard]] constexpr const generated::OpcodeInfo& row(size_t position) const {
        return generated::opcode_table[opcodes[position]];
    }
    [[nodiscard]] constexpr uint8_t last() const { return opcodes[length - 1]; }
    [[nodiscard]] constexpr bool ends_block() const {
        return last() == fall_through || generated::opcode_table[last()].ends_block;
    }
    [[nodiscard]] consteval StackUse stack_use() const {
        StackUse use;
        for (size_t i = 0; i < length; ++i) {
            use.add(row(i).stack_need, row(i).stack_growth, row(i).stack_change);
        }
        return use;
    }
    [[nodiscard]] consteval uint64_t base_gas() const {
        uint64_t gas = 0;
        for (size_t i = 0; i < length; ++i) gas += row(i).base_gas;
        return gas;
    }
    /// The first fork that has all of it.
    [[nodiscard]] consteval Fork since() const {
        Fork fork = Fork::frontier;
        for (size_t i = 0; i < length; ++i) fork = std::max(fork, row(i).since);
        return fork;
    }
    /// Whether it ends by pushing a destination and jumping there.
    [[nodiscard]] constexpr bool has_static_jump() const {
        return length >= 2 && opcodes[length - 2] == short_push && is_jump(last());
    }

    std::array<uint8_t, longest> opcodes{};
    uint8_t length = 0;
};

struct Operation {
    Sequence sequence;
    Handler handler = nullptr;
};

/// One for each opcode that some fork has, and that is not light.
std::span<const Operation> heavy_operations();
/// One for each light opcode, and for each kind of static jump.
std::span<const Operation> portable_operations();
/// The same and those of fused_sequences.hpp. On x86-64 they need Cpu::bmi.
std::span<const Operation> fused_operations();

}  // namespace assay::evm
