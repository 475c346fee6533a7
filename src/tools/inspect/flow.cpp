#include "tools/inspect/flow.hpp"

#include <algorithm>
#include <utility>

#include "generated/opcodes.hpp"

namespace assay::inspect {
namespace {

namespace op = generated::op;

/// In stack items copied, for one contract and for one function. Recursion would go on for ever.
constexpr size_t most_work = 40'000'000;
constexpr size_t most_visits = 8'000;
constexpr size_t deepest_stack = 256;

bool is_one_of(uint8_t opcode, std::initializer_list<op::Opcode> opcodes) {
    return std::ranges::contains(opcodes, opcode);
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
    : instructions_(instructions), work_left_(most_work) {
    for (const Instruction& instruction : instructions) {
        const bool pushes = op::PUSH0 <= instruction.opcode && instruction.opcode <= op::PUSH32;
        pushed_.push_back(pushes ? constant_of(to_word(instruction.immediate)) : Value{});
        // Compilers push places in code with two bytes, unless all of them fit in one.
        if (pushes && (instruction.immediate.size() > 1 || instructions.back().pc <= UINT8_MAX)) {
            Constant& pushed = constants_[pushed_.back().index];
            pushed.may_be_return_address = pushed.landing.has_value();
        }
    }
}

Flow::Value Flow::constant_of(const Word& word) {
    const auto [known, is_new] = constant_indices_.try_emplace(word, constants_.size());
    if (is_new) {
        const auto position = position_of(instructions_, word);
        const bool is_landing = position && instructions_[*position].opcode == op::JUMPDEST;
        constants_.push_back({word, is_landing ? position : std::nullopt});
    }
    return {Value::Kind::constant, known->second};
}

Flow::Value Flow::passing(const Guard& guard, Value::Kind sense) {
    const size_t index = std::ranges::find(guards_, guard) - guards_.begin();
    if (index == guards_.size()) guards_.push_back(guard);
    return {sense, static_cast<uint32_t>(index)};
}

Reach Flow::from(const Entry& entry) {
    closed_edges_.clear();
    Visit first{.position = position_of(instructions_, entry.pc).value_or(instructions_.size())};
    for (const auto& item : entry.stack) first.stack.push_back(item ? constant_of(*item) : Value{});
    return follow(std::move(first));
}

Reach Flow::from_start(const Dispatch& dispatch) {
    for (const auto& [selector, entry] : dispatch.entries) {
        closed_edges_.emplace(entry.branch, entry.pc);
    }
    return follow({});
}

Reach Flow::follow(Visit first) {
    reach_ = {};
    seen_.clear();
    queue(std::move(first));
    while (!waiting_.empty()) {
        Visit& visit = *waiting_.front();
        waiting_.pop_front();
        visit.is_waiting = false;
        run_block(visit);
    }
    return std::move(reach_);
}

/// Visits with the same return addresses and guard become one, which keeps what they agree on.
void Flow::queue(Visit visit) {
    if (visit.position >= instructions_.size()) {
        reach_.can_succeed = true;
        return;
    }
    const size_t work = visit.stack.size() + 16;
    if (visit.stack.size() > deepest_stack || seen_.size() > most_visits || work_left_ < work) {
        reach_.is_complete = false;
        return;
    }
    work_left_ -= work;
    constexpr uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t key = (visit.position << 32U) + visit.guard;
    for (const Value item : visit.stack) {
        const bool is_place =
            item.kind == Value::Kind::constant && constants_[item.index].may_be_return_address;
        key = (std::rotl(key, 5) + (is_place ? item.index + 2 : 1)) * multiplier;
    }
    const auto [place, is_new] = seen_.try_emplace(key);
    Visit& known = place->second;
    bool has_changed = is_new;
    if (is_new) {
        known = std::move(visit);
    } else if (known.position != visit.position || known.stack.size() != visit.stack.size()) {
        reach_.is_complete = false;
    } else {
        for (size_t i = 0; i < known.stack.size(); ++i) {
            if (known.stack[i] == visit.stack[i] || known.stack[i] == Value{}) continue;
            known.stack[i] = {};
            has_changed = true;
        }
        has_changed |= known.has_stored_caller && !visit.has_stored_caller;
        known.has_stored_caller &= visit.has_stored_caller;
    }
    if (has_changed && !std::exchange(known.is_waiting, true)) waiting_.push_back(&known);
}

void Flow::go(BasicBlock& from, size_t position, Visit visit) {
    if (position < instructions_.size()) {
        from.successors.insert(position);
        const std::pair edge{instructions_[from.last].pc, instructions_[position].pc};
        if (closed_edges_.contains(edge)) return;
    }
    visit.position = position;
    queue(std::move(visit));
}

void Flow::jump(BasicBlock& from, Value target, Visit visit) {
    if (target.kind != Value::Kind::constant) {
        from.has_unknown_successor = true;
        reach_.is_complete = false;
    } else if (const auto landing = constants_[target.index].landing) {
        go(from, *landing, std::move(visit));
    }
}

void Flow::run_block(Visit visit) {
    using enum Value::Kind;
    std::vector<Value>& stack = visit.stack;
    BasicBlock& block = blocks_.try_emplace(visit.position, visit.position).first->second;
    for (size_t position = visit.position;; ++position) {
        if (position == instructions_.size() ||
            (position > block.first && instructions_[position].opcode == op::JUMPDEST)) {
            return go(block, position, std::move(visit));
        }
        block.last = std::max(block.last, position);
        const uint8_t opcode = instructions_[position].opcode;
        const generated::OpcodeInfo& info = generated::opcode_table[opcode];
        if (info.name.empty() || stack.size() < info.stack_need) return;
        const std::span operands = std::span(stack).last(info.stack_need);
        if (op::PUSH0 <= opcode && opcode <= op::PUSH32) {
            stack.push_back(pushed_[position]);
        } else if (op::DUP1 <= opcode && opcode <= op::DUP16) {
            stack.push_back(Value{operands.front()});
        } else if (op::SWAP1 <= opcode && opcode <= op::SWAP16) {
            std::swap(operands.front(), operands.back());
        } else if (opcode == op::POP) {
            stack.pop_back();
        } else if (opcode == op::JUMP || opcode == op::JUMPI) {
            const Value target = operands.back();
            const Value condition = operands.front();
            stack.resize(stack.size() - operands.size());
            if (opcode == op::JUMP) return jump(block, target, std::move(visit));
            const bool is_fixed = condition.kind == constant;
            if (!is_fixed || !constants_[condition.index].word.is_zero()) {
                Visit taken = visit;
                if (condition.kind == passes) taken.guard = condition.index;
                if (tests_top_for_zero(
                        instructions_.subspan(block.first, position - block.first))) {
                    taken.stack.back() = constant_of(0);
                }
                jump(block, target, std::move(taken));
                if (is_fixed) return;
            }
            if (condition.kind == fails) visit.guard = condition.index;
            return go(block, position + 1, std::move(visit));
        } else if (opcode != op::JUMPDEST) {
            std::ranges::reverse(operands);
            note_effects(opcode, operands, visit);
            if (is_one_of(opcode,
                          {op::STOP, op::RETURN, op::REVERT, op::INVALID, op::SELFDESTRUCT})) {
                return;
            }
            // The table leaves out what a call or a creation gives.
            const bool gives = opcode >= op::CREATE || std::ssize(operands) + info.stack_change > 0;
            const Value result = result_of(opcode, operands, visit);
            stack.resize(stack.size() - operands.size());
            if (gives) stack.push_back(result);
        }
    }
}

void Flow::note_effects(uint8_t opcode, std::span<const Value> operands, const Visit& visit) {
    using namespace op;
    const auto note = [&](Power power) { reach_.powers[power].insert(guards_[visit.guard]); };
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
Flow::Value Flow::result_of(uint8_t opcode, std::span<const Value> operands, Visit& visit) {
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
            visit.has_stored_caller |= b.kind == caller || b.kind == caller_slot;
            return {};
        case op::KECCAK256:
            return std::exchange(visit.has_stored_caller, false) ? Value{caller_slot} : Value{};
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
        case op::SHR: return field_of(b);
        case op::AND: return a.kind < b.kind ? masked(b, a) : masked(a, b);
        default: return {};
    }
}

}  // namespace assay::inspect
