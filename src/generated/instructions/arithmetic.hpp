// Printed from spec/Evm/Instructions/Arithmetic.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"
#include "generated/gas.hpp"

namespace assay::generated {

template <class D>
Exit op_add(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.add(x, y));
    return Exit::none;
}

template <class D>
Exit op_sub(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.sub(x, y));
    return Exit::none;
}

template <class D>
Exit op_mul(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.mul(x, y));
    return Exit::none;
}

template <class D>
Exit op_div(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.udiv(x, y));
    return Exit::none;
}

template <class D>
Exit op_sdiv(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.sdiv(x, y));
    return Exit::none;
}

template <class D>
Exit op_mod(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.umod(x, y));
    return Exit::none;
}

template <class D>
Exit op_smod(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.smod(x, y));
    return Exit::none;
}

template <class D>
Exit op_addmod(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    const auto modulus = d.pop();
    d.push(d.addmod(x, y, modulus));
    return Exit::none;
}

template <class D>
Exit op_mulmod(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    const auto modulus = d.pop();
    d.push(d.mulmod(x, y, modulus));
    return Exit::none;
}

template <class D>
Exit op_exp(D& d) {
    const auto base = d.pop();
    const auto exponent = d.pop();
    const auto& rules = d.get_rules();
    ASSAY_TRY(d.charge(rules.exponent_byte_gas * byte_length(d, exponent)));
    d.push(d.pow(base, exponent));
    return Exit::none;
}

template <class D>
Exit op_signextend(D& d) {
    const auto last_byte = d.pop();
    const auto value = d.pop();
    const auto spare_bits = d.sub(d.word(248_w), d.mul(d.word(8_w), last_byte));
    d.push(d.select(d.ult(last_byte, d.word(31_w)), d.ashr(d.shl(value, spare_bits), spare_bits),
            value));
    return Exit::none;
}

template <class D>
Exit op_lt(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.word_of_bool(d.ult(x, y)));
    return Exit::none;
}

template <class D>
Exit op_gt(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.word_of_bool(d.ult(y, x)));
    return Exit::none;
}

template <class D>
Exit op_slt(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.word_of_bool(d.slt(x, y)));
    return Exit::none;
}

template <class D>
Exit op_sgt(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.word_of_bool(d.slt(y, x)));
    return Exit::none;
}

template <class D>
Exit op_eq(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.word_of_bool(d.eq(x, y)));
    return Exit::none;
}

template <class D>
Exit op_iszero(D& d) {
    const auto x = d.pop();
    d.push(d.word_of_bool(d.eq(x, d.word(0_w))));
    return Exit::none;
}

template <class D>
Exit op_and(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.bit_and(x, y));
    return Exit::none;
}

template <class D>
Exit op_or(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.bit_or(x, y));
    return Exit::none;
}

template <class D>
Exit op_xor(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.bit_xor(x, y));
    return Exit::none;
}

template <class D>
Exit op_not(D& d) {
    const auto x = d.pop();
    d.push(d.bit_not(x));
    return Exit::none;
}

template <class D>
Exit op_shl(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.shl(y, x));
    return Exit::none;
}

template <class D>
Exit op_shr(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.lshr(y, x));
    return Exit::none;
}

template <class D>
Exit op_sar(D& d) {
    const auto x = d.pop();
    const auto y = d.pop();
    d.push(d.ashr(y, x));
    return Exit::none;
}

template <class D>
Exit op_clz(D& d) {
    const auto x = d.pop();
    d.push(d.word_of_nat(256_n - d.bit_length(x)));
    return Exit::none;
}

template <class D>
Exit op_byte(D& d) {
    const auto index = d.pop();
    const auto value = d.pop();
    d.push(d.select(d.ult(index, d.word(32_w)),
            d.bit_and(d.lshr(value, d.sub(d.word(248_w), d.mul(d.word(8_w), index))),
                d.word(255_w)),
            d.word(0_w)));
    return Exit::none;
}

}  // namespace assay::generated
