#include "check/contract/remainder.hpp"

#include <algorithm>

#include "generated/opcodes.hpp"

namespace assay::check::contract {
namespace {

namespace op = generated::op;

constexpr size_t most_places = 20'000;
/// Stands for any word.
constexpr int64_t any = -1;
/// Where solc puts the code of a panic.
constexpr int64_t panic_code_offset = 4;

using Stack = std::vector<int64_t>;

bool has_effect(uint8_t opcode) {
    constexpr std::array<uint8_t, 8> effects{op::SSTORE,       op::TSTORE,      op::CREATE,
                                             op::CREATE2,      op::CALL,        op::CALLCODE,
                                             op::DELEGATECALL, op::SELFDESTRUCT};
    return std::ranges::contains(effects, opcode) || (opcode >= op::LOG0 && opcode <= op::LOG4);
}

bool halts(uint8_t opcode) {
    return opcode == op::STOP || opcode == op::RETURN || opcode == op::REVERT ||
           opcode == op::INVALID || generated::opcode_table[opcode].name.empty();
}

/// Only short pushes are followed, and an immutable is never one.
void apply(uint8_t opcode, ByteView immediate, Stack& stack) {
    const generated::OpcodeInfo& info = generated::opcode_table[opcode];
    if (opcode >= op::PUSH0 && opcode <= op::PUSH3) {
        stack.push_back(static_cast<int64_t>(to_word(immediate).low()));
    } else if (opcode >= op::DUP1 && opcode <= op::DUP16) {
        stack.push_back(stack[stack.size() - info.stack_need]);
    } else if (opcode >= op::SWAP1 && opcode <= op::SWAP16) {
        std::swap(stack.back(), stack[stack.size() - info.stack_need]);
    } else {
        const size_t height = stack.size() + info.stack_change + (opcode == op::STATICCALL ? 1 : 0);
        stack.resize(stack.size() - info.stack_need);
        stack.resize(height, any);
    }
}

}  // namespace

std::optional<Remainder> harmless_remainder(const term::Store& store, const symbolic::Frame& frame,
                                            const std::set<size_t>& watched) {
    const ByteView code = frame.code->bytes();
    Stack first;
    for (const symbolic::Term item : std::span(frame.stack).first(frame.height)) {
        first.push_back(symbolic::small_constant(store, item).value_or(any));
    }
    Remainder remainder;
    std::set<std::pair<size_t, Stack>> seen;
    std::vector<std::pair<size_t, Stack>> open{{frame.next_pc, std::move(first)}};
    while (!open.empty()) {
        auto [pc, stack] = std::move(open.back());
        open.pop_back();
        while (pc < code.size()) {
            const uint8_t opcode = code[pc];
            const generated::OpcodeInfo& info = generated::opcode_table[opcode];
            if (has_effect(opcode) || watched.contains(pc) || seen.size() > most_places) {
                return std::nullopt;
            }
            if (opcode == op::JUMPDEST && !seen.emplace(pc, stack).second) break;
            remainder.may_assert |= opcode == op::INVALID;
            remainder.may_call |= opcode == op::STATICCALL;
            if (halts(opcode) || stack.size() < info.stack_need) break;
            if (pc + info.immediate_size >= code.size()) return std::nullopt;
            if (opcode == op::MSTORE && stack.back() == panic_code_offset) {
                const int64_t panic = stack[stack.size() - 2];
                remainder.may_assert |= panic == 1 || panic == any;
            }
            const bool jumps = opcode == op::JUMP || opcode == op::JUMPI;
            const int64_t target = jumps ? stack.back() : 0;
            if (target == any) return std::nullopt;
            apply(opcode, code.subspan(pc + 1, info.immediate_size), stack);
            if (jumps && frame.code->is_landing(target)) open.emplace_back(target, stack);
            if (opcode == op::JUMP) break;
            pc += 1 + info.immediate_size;
        }
    }
    return remainder;
}

}  // namespace assay::check::contract
