#include "expressions.hpp"

#include "evm/threaded/fused_sequences.hpp"

namespace assay::differential {
namespace {

using enum op::Opcode;

constexpr std::array arithmetic = {ADD, MUL,        SUB, DIV,  SDIV, MOD, SMOD, ADDMOD, MULMOD,
                                   EXP, SIGNEXTEND, LT,  GT,   SLT,  SGT, EQ,   ISZERO, AND,
                                   OR,  XOR,        NOT, BYTE, SHL,  SHR, SAR,  CLZ};

constexpr std::array readings = {
    ADDRESS,        ORIGIN,   CALLER,      CALLVALUE, CALLDATASIZE, CODESIZE, GASPRICE,
    RETURNDATASIZE, COINBASE, TIMESTAMP,   NUMBER,    PREVRANDAO,   GASLIMIT, CHAINID,
    SELFBALANCE,    BASEFEE,  BLOBBASEFEE, PC,        MSIZE,        GAS,      PUSH0};

constexpr std::array look_ups = {MLOAD,       CALLDATALOAD, SLOAD,     SLOAD,     TLOAD,   BALANCE,
                                 EXTCODESIZE, EXTCODEHASH,  KECCAK256, BLOCKHASH, BLOBHASH};

constexpr Word beyond_any_gas = Word{1} << 24U;

}  // namespace

void Expressions::constant(const Word& word) {
    const size_t least = std::max(1U, byte_length(word));
    push(word, choices.one_in(8) ? choices.uniform(least, 32).low() : least);
}

void Expressions::address() {
    const Word address = scene.any_address();
    push(choices.one_in(16) ? address | (scene.word() << 160U) : address);
}

void Expressions::offset() {
    switch (choices.weighted({380, 15, 2})) {
        case 0: return push(scene.number(0, 130));
        case 1: return push(scene.number(0, 5000));
        default: return push(choices.between(beyond_any_gas, Word::max()));
    }
}

void Expressions::range() {
    if (choices.one_in(8)) {
        push(0);
        push(scene.word());
    } else {
        push(choices.one_in(200) ? choices.between(beyond_any_gas, Word::max())
                                 : scene.number(0, 100));
        offset();
    }
}

void Expressions::value(unsigned depth) {
    choices.part(&arithmetic, [&] {
        switch (choices.weighted({3, 2, 3, depth == 0 ? 0U : 12U})) {
            case 0: return constant(scene.word());
            case 1: {
                const uint8_t opcode = choices.pick(readings);
                return may_use(opcode) ? emit(opcode) : push(0);
            }
            case 2: return look_up();
            default: return depth == 0 ? push(0) : operation(depth);
        }
    });
}

void Expressions::operation(unsigned depth) {
    const uint8_t opcode = choices.pick(arithmetic);
    if (!may_use(opcode)) return constant(scene.word());
    const bool takes_count = opcode == SIGNEXTEND || (opcode >= BYTE && opcode <= SAR);
    const bool is_tiny = choices.one_in(8);
    for (size_t left = generated::opcode_table[opcode].stack_need; left > 0; --left) {
        if (is_tiny) {
            // So that operands, and their sums and products, meet.
            push(choices.below(4));
        } else if (left == 1 && takes_count && !choices.one_in(4)) {
            push(scene.number(0, opcode <= BYTE ? 33 : 257));
        } else if (choices.one_in(3)) {
            value(depth - 1);
        } else {
            constant(scene.word());
        }
    }
    emit(opcode);
}

void Expressions::look_up() {
    const uint8_t opcode = choices.pick(look_ups);
    if (!may_use(opcode)) return push(0);
    switch (opcode) {
        case MLOAD: offset(); break;
        case CALLDATALOAD: push(choices.one_in(5) ? scene.word() : scene.number(0, 70)); break;
        case SLOAD:
        case TLOAD: push(scene.storage_key()); break;
        case KECCAK256: range(); break;
        case BLOBHASH: push(choices.one_in(5) ? scene.word() : choices.below(4)); break;
        case BLOCKHASH:
            push(choices.pick<Word>({0, 1, 2, 255, 256, 257, Word::max()}));
            emit(NUMBER, SUB);
            break;
        default: address(); break;
    }
    emit(opcode);
}

void Expressions::fused_sequence() {
    const evm::Sequence& sequence =
        evm::fused::sequences[choices.below(std::size(evm::fused::sequences))];
    int height = 0;
    int need = 0;
    bool uses_memory = false;
    for (const uint8_t opcode : sequence.view()) {
        const generated::OpcodeInfo& info = generated::opcode_table[opcode];
        if (!info.exists_in(scene.rules.fork)) return push(0);
        need = std::max(need, info.stack_need - height);
        height += info.stack_change;
        uses_memory = uses_memory || (opcode >= MLOAD && opcode <= MSTORE8);
    }
    const bool jumps = evm::is_jump(sequence.last());
    const auto operand = [&] { return uses_memory ? choices.below(40) : scene.word(); };
    // A jump that computes its destination finds it wherever on the stack it looks.
    std::vector<size_t> blanks;
    for (int i = 0; i < need; ++i) {
        if (jumps && !sequence.has_static_jump()) {
            blanks.push_back(push_blank());
        } else {
            push(operand());
        }
    }
    for (size_t i = 0; i < sequence.length; ++i) {
        const uint8_t opcode = sequence.opcodes[i];
        if (i + 2 == sequence.length && sequence.has_static_jump()) {
            blanks.push_back(push_blank());
        } else if (opcode == evm::short_push) {
            push(operand(), 1 + choices.below(4));
        } else if (opcode == evm::long_push) {
            push(operand(), 5 + choices.below(28));
        } else {
            emit(opcode);
        }
    }
    if (jumps) emit(GAS, POP);
    for (const size_t blank : blanks) fill(blank);
    if (jumps) emit(JUMPDEST);
    if (need + height == 0) push(0);
    // The order of what is left must show in the one value that it is reduced to.
    for (int left = need + height; left > 1; --left) emit(DUP1, ADD, SUB);
}

}  // namespace assay::differential
