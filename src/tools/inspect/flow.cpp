#include "tools/inspect/flow.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "generated/opcodes.hpp"

namespace assay::inspect {
namespace {

namespace op = generated::op;

/// In stack items copied, for one contract and for one function. Recursion would go on for ever.
constexpr size_t most_work = 40'000'000;
constexpr size_t most_visits = 8'000;
constexpr size_t deepest_stack = 256;
constexpr unsigned cell_bits = 14;
static_assert(2 * most_visits < (1U << cell_bits));
constexpr uint64_t multiplier = 0x9e3779b97f4a7c15;

bool is_one_of(uint8_t opcode, std::initializer_list<op::Opcode> opcodes) {
    return std::ranges::any_of(opcodes, [&](uint8_t listed) { return listed == opcode; });
}

std::optional<size_t> position_of(std::span<const Instruction> instructions, const Word& pc) {
    const auto found = std::ranges::lower_bound(instructions, pc.low(), {}, &Instruction::pc);
    if (found == instructions.end() || found->pc != pc) return std::nullopt;
    return found - instructions.begin();
}

/// Whether a JUMPI after these is taken just when the top of the stack is zero. After a `try`, the
/// stack is higher on one side, and only this flag tells the two apart where they join.
bool tests_top_for_zero(std::span<const Instruction> before) {
    return before.size() >= 3 && before.end()[-3].opcode == op::DUP1 &&
           before.end()[-2].opcode == op::ISZERO && !before.back().immediate.empty();
}

}  // namespace

Flow::Flow(std::span<const Instruction> instructions)
    : instructions_(instructions), block_at_(instructions.size()), work_left_(most_work) {
    for (const Instruction& instruction : instructions) {
        const bool pushes = op::PUSH0 <= instruction.opcode && instruction.opcode <= op::PUSH32;
        pushed_.push_back(pushes ? constant_of(to_word(instruction.immediate)) : Value{});
        // Compilers push places in code with two bytes, unless all of them fit in one.
        if (pushes && (instruction.immediate.size() > 1 || instructions.back().pc <= UINT8_MAX)) {
            Constant& pushed = constants_[pushed_.back().index];
            pushed.may_be_return_address = pushed.landing.has_value();
        }
    }
    for (Value& value : pushed_) {
        if (value.kind == Value::Kind::constant) value = constant_at(value.index);
    }
}

Flow::Value Flow::constant_at(uint32_t index) const {
    return {Value::Kind::constant, index, constants_[index].may_be_return_address};
}

Flow::Value Flow::constant_of(const Word& word) {
    const auto [known, is_new] = constant_indices_.try_emplace(word, constants_.size());
    if (is_new) {
        const auto position = position_of(instructions_, word);
        const bool is_landing = position && instructions_[*position].opcode == op::JUMPDEST;
        constants_.push_back({word, is_landing ? position : std::nullopt});
    }
    return constant_at(known->second);
}

Flow::Value Flow::passing(const Guard& guard, Value::Kind sense) {
    const size_t index = std::ranges::find(guards_, guard) - guards_.begin();
    if (index == guards_.size()) guards_.push_back(guard);
    return {sense, static_cast<uint32_t>(index)};
}

Reach Flow::from(const check::FunctionEntry& entry) {
    closed_edges_.clear();
    stack_.clear();
    for (const auto& item : entry.stack) stack_.push_back(item ? constant_of(*item) : Value{});
    return follow(position_of(instructions_, entry.pc).value_or(instructions_.size()));
}

Reach Flow::from_start(const check::Dispatch& dispatch) {
    for (const auto& [selector, entry] : dispatch.entries) {
        closed_edges_.emplace(entry.branch, entry.pc);
    }
    stack_.clear();
    return follow(0);
}

Reach Flow::follow(size_t position) {
    reach_ = {};
    visits_.clear();
    stacks_.clear();
    waiting_.clear();
    cells_.assign(size_t{1} << cell_bits, 0);
    queue({.position = position});
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
    for (size_t turn = 0; turn < waiting_.size(); ++turn) {
        Visit& visit = visits_[waiting_[turn]];
        visit.is_waiting = false;
        stack_.assign_range(std::span(stacks_).subspan(visit.bottom, visit.height));
        run_block(visit.point);
    }
    return std::move(reach_);
}

uint16_t& Flow::cell_of(uint64_t key) {
    size_t at = key >> (64 - cell_bits);
    while (cells_[at] != 0 && visits_[cells_[at] - 1].key != key) at = (at + 1) % (1U << cell_bits);
    return cells_[at];
}

/// Visits with the same return addresses and guard become one, which keeps what they agree on.
void Flow::queue(const Point& point) {
    if (point.position >= instructions_.size()) {
        reach_.can_succeed = true;
        return;
    }
    const size_t height = stack_.size();
    const size_t work = height + 16;
    if (height > deepest_stack || visits_.size() > most_visits || work_left_ < work) {
        reach_.is_complete = false;
        return;
    }
    work_left_ -= work;
    // This loop and the next have no branch, since none would be predicted.
    uint64_t key = (point.position << 40U) + (height << 24U) + point.guard;
    for (size_t i = 0; i < height; ++i) {
        const uint64_t mixed = (((i + 1) << 32U) + stack_[i].index) * multiplier;
        key += (mixed ^ (mixed >> 29U)) & -uint64_t{stack_[i].may_be_return_address};
    }
    key *= multiplier;
    uint16_t& cell = cell_of(key);
    bool has_changed = cell == 0;
    if (cell == 0) {
        visits_.push_back({key, point, stacks_.size(), height});
        stacks_.append_range(stack_);
        cell = visits_.size();
    } else if (Visit& known = visits_[cell - 1];
               known.point.position != point.position || known.height != height) {
        reach_.is_complete = false;
    } else {
        uint32_t lost = 0;
        const std::span<Value> kept = std::span(stacks_).subspan(known.bottom, height);
        for (auto [old, given] : std::views::zip(kept, stack_)) {
            const auto bits = std::bit_cast<uint32_t>(old);
            const uint32_t agreed = old == given ? bits : 0;
            lost |= bits ^ agreed;
            old = std::bit_cast<Value>(agreed);
        }
        has_changed = lost != 0;
        has_changed |= known.point.has_stored_caller && !point.has_stored_caller;
        known.point.has_stored_caller &= point.has_stored_caller;
    }
    if (has_changed && !std::exchange(visits_[cell - 1].is_waiting, true)) {
        waiting_.push_back(cell - 1);
    }
}

void Flow::go(BasicBlock& from, size_t position, Point point) {
    if (position < instructions_.size()) {
        from.successors.insert(position);
        const std::pair edge{instructions_[from.last].pc, instructions_[position].pc};
        if (closed_edges_.contains(edge)) return;
    }
    point.position = position;
    queue(point);
}

void Flow::jump(BasicBlock& from, Value target, const Point& point) {
    if (target.kind != Value::Kind::constant) {
        from.has_unknown_successor = true;
        reach_.is_complete = false;
    } else if (const auto landing = constants_[target.index].landing) {
        go(from, *landing, point);
    }
}

/// The JUMPI at this position.
void Flow::branch(BasicBlock& from, size_t position, Point point) {
    using enum Value::Kind;
    const Value target = stack_.end()[-1];
    const Value condition = stack_.end()[-2];
    stack_.resize(stack_.size() - 2);
    const bool is_fixed = condition.kind == constant;
    if (!is_fixed || !constants_[condition.index].word.is_zero()) {
        Point taken = point;
        if (condition.kind == passes) taken.guard = condition.index;
        if (tests_top_for_zero(instructions_.subspan(from.first, position - from.first))) {
            const Value top = std::exchange(stack_.back(), constant_of(0));
            jump(from, target, taken);
            stack_.back() = top;
        } else {
            jump(from, target, taken);
        }
        if (is_fixed) return;
    }
    if (condition.kind == fails) point.guard = condition.index;
    go(from, position + 1, point);
}

void Flow::run_block(Point point) {
    BasicBlock*& known = block_at_[point.position];
    if (known == nullptr) known = &blocks_.emplace(point.position, point.position).first->second;
    BasicBlock& block = *known;
    for (size_t position = point.position;; ++position) {
        if (position == instructions_.size() ||
            (position > block.first && instructions_[position].opcode == op::JUMPDEST)) {
            return go(block, position, point);
        }
        block.last = std::max(block.last, position);
        const uint8_t opcode = instructions_[position].opcode;
        const generated::OpcodeInfo& info = generated::opcode_table[opcode];
        if (info.name.empty() || stack_.size() < info.stack_need) return;
        const std::span operands = std::span(stack_).last(info.stack_need);
        if (op::PUSH0 <= opcode && opcode <= op::PUSH32) {
            stack_.push_back(pushed_[position]);
        } else if (op::DUP1 <= opcode && opcode <= op::DUP16) {
            stack_.push_back(Value{operands.front()});
        } else if (op::SWAP1 <= opcode && opcode <= op::SWAP16) {
            std::swap(operands.front(), operands.back());
        } else if (opcode == op::POP) {
            stack_.pop_back();
        } else if (opcode == op::JUMP) {
            const Value target = stack_.back();
            stack_.pop_back();
            return jump(block, target, point);
        } else if (opcode == op::JUMPI) {
            return branch(block, position, point);
        } else if (opcode != op::JUMPDEST) {
            std::ranges::reverse(operands);
            // Those before it only compute.
            if (opcode == op::STOP || opcode >= op::ADDRESS) note_effects(opcode, operands, point);
            if (is_one_of(opcode,
                          {op::STOP, op::RETURN, op::REVERT, op::INVALID, op::SELFDESTRUCT})) {
                return;
            }
            // The table leaves out what a call or a creation gives.
            const bool gives = opcode >= op::CREATE || std::ssize(operands) + info.stack_change > 0;
            const Value result = result_of(opcode, operands, point);
            stack_.resize(stack_.size() - operands.size());
            if (gives) stack_.push_back(result);
        }
    }
}

void Flow::note_effects(uint8_t opcode, std::span<const Value> operands, const Point& point) {
    using namespace op;
    const auto note = [&](Power power) { reach_.powers[power].insert(guards_[point.guard]); };
    const auto pays = [&](Value value) {
        return value.kind != Value::Kind::constant || !constants_[value.index].word.is_zero();
    };
    reach_.can_succeed |= is_one_of(opcode, {STOP, RETURN, SELFDESTRUCT});
    reach_.writes |= (LOG0 <= opcode && opcode <= LOG4) ||
                     is_one_of(opcode, {SSTORE, TSTORE, CREATE, CREATE2, CALL, CALLCODE,
                                        DELEGATECALL, SELFDESTRUCT});
    reach_.reads |= (EXTCODEHASH <= opcode && opcode <= BLOBBASEFEE) ||
                    is_one_of(opcode, {ADDRESS, BALANCE, ORIGIN, CALLER, GASPRICE, EXTCODESIZE,
                                       EXTCODECOPY, SLOAD, TLOAD, GAS, STATICCALL});
    if (opcode == SELFDESTRUCT) note(Power::self_destruct);
    if (opcode == DELEGATECALL || opcode == CALLCODE) note(Power::delegate_call);
    if ((opcode == CALL && pays(operands[2])) ||
        (is_one_of(opcode, {CREATE, CREATE2}) && pays(operands[0]))) {
        note(Power::ether_transfer);
    }
}

Flow::Value Flow::compared(Value a, Value b, Value::Kind sense) {
    if (b.kind == Value::Kind::caller) std::swap(a, b);
    if (a.kind != Value::Kind::caller) return {};
    if (b.kind == Value::Kind::self) return passing({Guard::Kind::self}, sense);
    if (b.kind != Value::Kind::stored && b.kind != Value::Kind::constant) return {};
    const auto kind = b.kind == Value::Kind::stored ? Guard::Kind::stored : Guard::Kind::fixed;
    return passing({kind, constants_[b.index].word}, sense);
}

/// A mask leaves what it is laid over. Compilers compute most masks, so it may be unknown.
Flow::Value Flow::masked(Value word, Value mask) {
    using enum Value::Kind;
    if (mask.kind > constant || word.kind == fails) return {};
    if (word.kind != constant) return word;
    const Word bits = constants_[word.index].word;
    if (mask.kind == constant) return constant_of(bits & constants_[mask.index].word);
    const bool is_address = bit_length(bits) > 128 && !(bits & (bits + 1)).is_zero();
    return is_address ? word : Value{};
}

/// The first operand is the top of the stack.
Flow::Value Flow::result_of(uint8_t opcode, std::span<const Value> operands, Point& point) {
    using enum Value::Kind;
    const Value a = operands.empty() ? Value{} : operands[0];
    const Value b = operands.size() < 2 ? Value{} : operands[1];
    const auto field_of = [](Value word) {
        return word.kind == stored || word.kind == passes ? word : Value{};
    };
    switch (opcode) {
        case op::CALLER: return {caller};
        case op::ADDRESS: return {self};
        case op::SLOAD:
            if (a.kind == caller_slot) return passing({Guard::Kind::listed});
            return a.kind == constant ? Value{stored, a.index} : Value{};
        case op::MSTORE:
            point.has_stored_caller |= b.kind == caller || b.kind == caller_slot;
            return {};
        case op::KECCAK256:
            return std::exchange(point.has_stored_caller, false) ? Value{caller_slot} : Value{};
        case op::ADD:
            return a.kind == caller_slot || b.kind == caller_slot ? Value{caller_slot} : Value{};
        case op::EQ: return compared(a, b, passes);
        case op::SUB:
        case op::XOR: return compared(a, b, fails);
        case op::ISZERO:
            if (a.kind == constant) return constant_of(constants_[a.index].word.is_zero() ? 1 : 0);
            if (a.kind != passes && a.kind != fails) return {};
            return {a.kind == passes ? fails : passes, a.index};
        case op::DIV: return field_of(a);
        case op::SHR:
            // A row of Vyper's table of selectors packs the function's place with other numbers.
            if (a.kind == constant && b.kind == constant && constants_[a.index].word < 256) {
                return constant_of(constants_[b.index].word >> constants_[a.index].word.low());
            }
            return field_of(b);
        case op::AND: return a.kind < b.kind ? masked(b, a) : masked(a, b);
        default: return {};
    }
}

}  // namespace assay::inspect
