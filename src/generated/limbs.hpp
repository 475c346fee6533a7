// Printed from spec/Ir/Limbs.lean by ./dev generate. Do not edit.
#pragma once

#include "base/carry.hpp"

namespace assay::limb {

[[gnu::always_inline]] constexpr Limbs add(const Limbs& a, const Limbs& b) {
    const Carried s0 = add_with_carry(a[0], b[0], 0);
    const Carried s1 = add_with_carry(a[1], b[1], s0.carry);
    const Carried s2 = add_with_carry(a[2], b[2], s1.carry);
    const Carried s3 = add_with_carry(a[3], b[3], s2.carry);
    return {s0.value, s1.value, s2.value, s3.value};
}

[[gnu::always_inline]] constexpr Limbs sub(const Limbs& a, const Limbs& b) {
    const Carried d0 = sub_with_borrow(a[0], b[0], 0);
    const Carried d1 = sub_with_borrow(a[1], b[1], d0.carry);
    const Carried d2 = sub_with_borrow(a[2], b[2], d1.carry);
    const Carried d3 = sub_with_borrow(a[3], b[3], d2.carry);
    return {d0.value, d1.value, d2.value, d3.value};
}

[[gnu::always_inline]] constexpr bool less(const Limbs& a, const Limbs& b) {
    const Carried d0 = sub_with_borrow(a[0], b[0], 0);
    const Carried d1 = sub_with_borrow(a[1], b[1], d0.carry);
    const Carried d2 = sub_with_borrow(a[2], b[2], d1.carry);
    const Carried d3 = sub_with_borrow(a[3], b[3], d2.carry);
    return d3.carry != 0;
}

[[gnu::always_inline]] constexpr bool equal(const Limbs& a, const Limbs& b) {
    return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) == 0;
}

/// The count is below 256.
[[gnu::always_inline]] constexpr Limbs shift_left(const Limbs& a, uint64_t count) {
    const uint64_t bits = count % 64;
    const uint64_t s0 = a[0] << bits;
    const uint64_t s1 = funnel_left(a[1], a[0], bits);
    const uint64_t s2 = funnel_left(a[2], a[1], bits);
    const uint64_t s3 = funnel_left(a[3], a[2], bits);
    const bool one = (count & 64) != 0;
    const uint64_t t0 = one ? 0 : s0;
    const uint64_t t1 = one ? s0 : s1;
    const uint64_t t2 = one ? s1 : s2;
    const uint64_t t3 = one ? s2 : s3;
    const bool two = (count & 128) != 0;
    return {two ? 0 : t0, two ? 0 : t1, two ? t0 : t2, two ? t1 : t3};
}

/// The count is below 256.
[[gnu::always_inline]] constexpr Limbs shift_right(const Limbs& a, uint64_t count) {
    const uint64_t bits = count % 64;
    const uint64_t s0 = funnel_right(a[1], a[0], bits);
    const uint64_t s1 = funnel_right(a[2], a[1], bits);
    const uint64_t s2 = funnel_right(a[3], a[2], bits);
    const uint64_t s3 = a[3] >> bits;
    const bool one = (count & 64) != 0;
    const uint64_t t0 = one ? s1 : s0;
    const uint64_t t1 = one ? s2 : s1;
    const uint64_t t2 = one ? s3 : s2;
    const uint64_t t3 = one ? 0 : s3;
    const bool two = (count & 128) != 0;
    return {two ? t2 : t0, two ? t3 : t1, two ? 0 : t2, two ? 0 : t3};
}

[[gnu::always_inline]] constexpr Limbs multiply(const Limbs& a, const Limbs& b) {
    const Carried p00 = multiply_add(a[0], b[0], 0, 0);
    const Carried p01 = multiply_add(a[1], b[0], 0, p00.carry);
    const Carried p02 = multiply_add(a[2], b[0], 0, p01.carry);
    const Carried p11 = multiply_add(a[0], b[1], p01.value, 0);
    const Carried p12 = multiply_add(a[1], b[1], p02.value, p11.carry);
    const Carried p22 = multiply_add(a[0], b[2], p12.value, 0);
    const uint64_t top = (a[3] * b[0]) + (a[2] * b[1]) + (a[1] * b[2]) + (a[0] * b[3]);
    return {p00.value, p11.value, p22.value, top + p02.carry + p12.carry + p22.carry};
}

}  // namespace assay::limb
