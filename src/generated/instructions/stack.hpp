// Printed from spec/Evm/Instructions/Stack.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"

namespace assay::generated {

/// EELS: `pop`.
template <class D>
Exit op_pop(D& d) {
    d.pop();
    return Exit::none;
}

template <class D>
Exit op_push0(D& d) {
    d.push(d.word(0_w));
    return Exit::none;
}

template <class D>
Exit op_push1(D& d) {
    const auto value = d.immediate(1);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push2(D& d) {
    const auto value = d.immediate(2);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push3(D& d) {
    const auto value = d.immediate(3);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push4(D& d) {
    const auto value = d.immediate(4);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push5(D& d) {
    const auto value = d.immediate(5);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push6(D& d) {
    const auto value = d.immediate(6);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push7(D& d) {
    const auto value = d.immediate(7);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push8(D& d) {
    const auto value = d.immediate(8);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push9(D& d) {
    const auto value = d.immediate(9);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push10(D& d) {
    const auto value = d.immediate(10);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push11(D& d) {
    const auto value = d.immediate(11);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push12(D& d) {
    const auto value = d.immediate(12);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push13(D& d) {
    const auto value = d.immediate(13);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push14(D& d) {
    const auto value = d.immediate(14);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push15(D& d) {
    const auto value = d.immediate(15);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push16(D& d) {
    const auto value = d.immediate(16);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push17(D& d) {
    const auto value = d.immediate(17);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push18(D& d) {
    const auto value = d.immediate(18);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push19(D& d) {
    const auto value = d.immediate(19);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push20(D& d) {
    const auto value = d.immediate(20);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push21(D& d) {
    const auto value = d.immediate(21);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push22(D& d) {
    const auto value = d.immediate(22);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push23(D& d) {
    const auto value = d.immediate(23);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push24(D& d) {
    const auto value = d.immediate(24);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push25(D& d) {
    const auto value = d.immediate(25);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push26(D& d) {
    const auto value = d.immediate(26);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push27(D& d) {
    const auto value = d.immediate(27);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push28(D& d) {
    const auto value = d.immediate(28);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push29(D& d) {
    const auto value = d.immediate(29);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push30(D& d) {
    const auto value = d.immediate(30);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push31(D& d) {
    const auto value = d.immediate(31);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_push32(D& d) {
    const auto value = d.immediate(32);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup1(D& d) {
    const auto value = d.peek(0);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup2(D& d) {
    const auto value = d.peek(1);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup3(D& d) {
    const auto value = d.peek(2);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup4(D& d) {
    const auto value = d.peek(3);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup5(D& d) {
    const auto value = d.peek(4);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup6(D& d) {
    const auto value = d.peek(5);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup7(D& d) {
    const auto value = d.peek(6);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup8(D& d) {
    const auto value = d.peek(7);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup9(D& d) {
    const auto value = d.peek(8);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup10(D& d) {
    const auto value = d.peek(9);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup11(D& d) {
    const auto value = d.peek(10);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup12(D& d) {
    const auto value = d.peek(11);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup13(D& d) {
    const auto value = d.peek(12);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup14(D& d) {
    const auto value = d.peek(13);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup15(D& d) {
    const auto value = d.peek(14);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_dup16(D& d) {
    const auto value = d.peek(15);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_swap1(D& d) {
    d.exchange(1);
    return Exit::none;
}

template <class D>
Exit op_swap2(D& d) {
    d.exchange(2);
    return Exit::none;
}

template <class D>
Exit op_swap3(D& d) {
    d.exchange(3);
    return Exit::none;
}

template <class D>
Exit op_swap4(D& d) {
    d.exchange(4);
    return Exit::none;
}

template <class D>
Exit op_swap5(D& d) {
    d.exchange(5);
    return Exit::none;
}

template <class D>
Exit op_swap6(D& d) {
    d.exchange(6);
    return Exit::none;
}

template <class D>
Exit op_swap7(D& d) {
    d.exchange(7);
    return Exit::none;
}

template <class D>
Exit op_swap8(D& d) {
    d.exchange(8);
    return Exit::none;
}

template <class D>
Exit op_swap9(D& d) {
    d.exchange(9);
    return Exit::none;
}

template <class D>
Exit op_swap10(D& d) {
    d.exchange(10);
    return Exit::none;
}

template <class D>
Exit op_swap11(D& d) {
    d.exchange(11);
    return Exit::none;
}

template <class D>
Exit op_swap12(D& d) {
    d.exchange(12);
    return Exit::none;
}

template <class D>
Exit op_swap13(D& d) {
    d.exchange(13);
    return Exit::none;
}

template <class D>
Exit op_swap14(D& d) {
    d.exchange(14);
    return Exit::none;
}

template <class D>
Exit op_swap15(D& d) {
    d.exchange(15);
    return Exit::none;
}

template <class D>
Exit op_swap16(D& d) {
    d.exchange(16);
    return Exit::none;
}

template <class D>
Exit op_stop(D& /*d*/) {
    return Exit::success;
}

/// What 0xfe does, and every opcode that the fork lacks.
template <class D>
Exit op_invalid(D& /*d*/) {
    return Exit::invalid_opcode;
}

template <class D>
Exit op_jump(D& d) {
    const auto destination = d.pop();
    return d.jump_to(destination);
}

template <class D>
Exit op_jumpi(D& d) {
    const auto destination = d.pop();
    const auto condition = d.pop();
    if (d.branch(d.ne(condition, d.word(0_w)))) ASSAY_TRY(d.jump_to(destination));
    return Exit::none;
}

template <class D>
Exit op_jumpdest(D& /*d*/) {
    return Exit::none;
}

template <class D>
Exit op_pc(D& d) {
    const auto position = d.program_counter();
    d.push(position);
    return Exit::none;
}

/// EELS: `gas_left`.
template <class D>
Exit op_gas(D& d) {
    const auto left = d.gas_left();
    d.push(d.word_of_nat(left));
    return Exit::none;
}

}  // namespace assay::generated
