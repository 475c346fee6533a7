#include "check/clauses/inner/listing.hpp"

#include <algorithm>

#include "generated/opcodes.hpp"

namespace assay::check::inner {
namespace {

namespace op = generated::op;

constexpr ptrdiff_t longest_short_loop = 64;

bool ends_block(uint8_t opcode) {
    constexpr std::array<uint8_t, 6> ends{op::JUMP,   op::STOP,    op::RETURN,
                                          op::REVERT, op::INVALID, op::SELFDESTRUCT};
    return std::ranges::contains(ends, opcode);
}

}  // namespace

bool Jump::is_conditional() const { return jump->opcode == op::JUMPI; }

bool Jump::may_close_short_loop() const {
    if (!goes_back() || jump->is_call || jump - target > longest_short_loop) return false;
    const std::span<const Instruction> turn(target, jump + 1);
    return std::ranges::contains(turn, op::JUMPI, &Instruction::opcode) &&
           (std::ranges::contains(turn, op::MSTORE, &Instruction::opcode) ||
            std::ranges::any_of(turn, &Instruction::is_call));
}

Listing::Listing(const project::Code& code) : instructions_(project::instructions_of(code)) {
    for (size_t i = 1; i < instructions_.size(); ++i) {
        const Instruction& jump = instructions_[i];
        if (jump.opcode != op::JUMP && jump.opcode != op::JUMPI) continue;
        if (const Instruction* target = pushed_by(instructions_[i - 1])) {
            jumps_.push_back({&instructions_[i - 1], &jump, target});
        }
    }
}

const Instruction* Listing::pushed_by(const Instruction& instruction) const {
    if (instruction.opcode < op::PUSH1 || instruction.opcode > op::PUSH3) return nullptr;
    const size_t pc = to_word(instruction.immediate).low();
    const auto found = std::ranges::lower_bound(instructions_, pc, {}, &Instruction::pc);
    const bool lands =
        found != instructions_.end() && found->pc == pc && found->opcode == op::JUMPDEST;
    return lands ? &*found : nullptr;
}

bool Listing::may_return(const Instruction& instruction) const {
    return instruction.opcode == op::JUMP && !instruction.is_call &&
           &instruction != instructions_.data() && pushed_by(*std::prev(&instruction)) == nullptr;
}

const Instruction* Listing::first_landing(const project::SourceRange& range) const {
    const auto found = std::ranges::find_if(instructions_, [&](const Instruction& instruction) {
        return instruction.opcode == op::JUMPDEST && instruction.range == range;
    });
    return found == instructions_.end() ? nullptr : &*found;
}

bool Listing::is_one_block(const Instruction& entry) const {
    for (const Instruction& instruction : from(entry).subspan(1)) {
        if (instruction.opcode == op::JUMPDEST || instruction.opcode == op::JUMPI) return false;
        if (ends_block(instruction.opcode)) {
            return instruction.opcode != op::JUMP || instruction.is_return;
        }
    }
    return true;
}

/// Callees are stepped over: where they return to has been pushed, as every target has.
std::set<size_t> Listing::exits_from(const Instruction& entry) const {
    std::set<size_t> exits;
    std::set<const Instruction*> seen{&entry};
    for (std::vector open{&entry}; !open.empty();) {
        const std::span<const Instruction> rest = from(*open.back());
        open.pop_back();
        for (size_t i = 0; i < rest.size(); ++i) {
            const Instruction* pushed = pushed_by(rest[i]);
            const bool is_callee = i + 1 < rest.size() && rest[i + 1].is_call;
            if (pushed != nullptr && !is_callee && seen.insert(pushed).second)
                open.push_back(pushed);
            if (may_return(rest[i])) exits.insert(rest[i].pc);
            if (ends_block(rest[i].opcode)) break;
        }
    }
    return exits;
}

}  // namespace assay::check::inner
