#include "term/facts.hpp"

#include <algorithm>

namespace assay::term {
namespace {

const Facts any_boolean = {0, 1, 0, 1};

/// Lets the range and the known bits each narrow the other.
Facts tighten(Facts facts) {
    facts.min = std::max(facts.min, facts.must);
    facts.max = std::min(facts.max, facts.may);
    const Word varying = low_mask(bit_length(facts.min ^ facts.max));
    facts.must |= facts.min & ~varying;
    facts.may &= facts.min | varying;
    facts.min = std::max(facts.min, facts.must);
    facts.max = std::min(facts.max, facts.may);
    return facts;
}

Facts up_to(const Word& max) { return {.max = max}; }

Facts decided(bool always, bool never) {
    if (always) return Facts::exactly(1);
    return never ? Facts::exactly(0) : any_boolean;
}

Facts of_sum(const Facts& a, const Facts& b) {
    Facts sum;
    if (add_overflows(a.min, b.min) == add_overflows(a.max, b.max)) {
        sum = {.min = a.min + b.min, .max = a.max + b.max};
    }
    // A carry is known where the least and the greatest operands agree on it.
    const Word least = a.must + b.must;
    const Word greatest = a.may + b.may;
    const Word unknown = (a.must ^ a.may) | (b.must ^ b.may) | (least ^ greatest);
    sum.must = least & ~unknown;
    sum.may = least | unknown;
    return sum;
}

Facts of_complement(const Facts& a) { return {~a.max, ~a.min, ~a.may, ~a.must}; }

Facts of_product(const Facts& a, const Facts& b) {
    Facts product;
    if (!mul_overflows(a.max, b.max)) product = {.min = a.min * b.min, .max = a.max * b.max};
    product.may = ~low_mask(trailing_zeros(a.may) + trailing_zeros(b.may));
    return product;
}

Facts of_quotient(const Facts& a, const Facts& b) {
    if (b.min.is_zero()) return up_to(b.max.is_zero() ? Word{} : a.max);
    return {.min = a.min / b.max, .max = a.max / b.min};
}

Word largest_remainder(const Facts& modulus) {
    return modulus.max.is_zero() ? Word{} : modulus.max - 1;
}

Facts of_mul_div(const Facts& a, const Facts& b, const Facts& divisor) {
    const Word least = std::max(divisor.min, Word{1});
    if (multiply_wide(a.max, b.max).high >= least) return {};
    return up_to(compute(Op::MulDiv, a.max, b.max, least));
}

Facts of_left_shift(const Facts& a, const Facts& shift) {
    Facts result;
    if (shift.max <= leading_zeros(a.max)) {
        result = {.min = shl(a.min, shift.min), .max = shl(a.max, shift.max)};
    }
    if (shift.is_exact()) result.must = shl(a.must, shift.min);
    result.may = shl(shift.is_exact() ? a.may : Word::max(), shift.min);
    return result;
}

Facts of_right_shift(const Facts& a, const Facts& shift) {
    Facts result = {.min = lshr(a.min, shift.max), .max = lshr(a.max, shift.min)};
    if (shift.is_exact()) {
        result.must = lshr(a.must, shift.min);
        result.may = lshr(a.may, shift.min);
    }
    return result;
}

Facts of_low_bits(const Facts& a, const Word& count) {
    const Word mask = shl(1, count) - 1;
    Facts result = {.must = a.must & mask, .may = a.may & mask};
    if ((a.min & ~mask) == (a.max & ~mask)) {
        result.min = a.min & mask;
        result.max = a.max & mask;
    }
    return tighten(result);
}

Facts of_concat(const Facts& a, const Facts& b, const Facts& width) {
    const Facts high = tighten(of_left_shift(a, width));
    const Facts low = of_low_bits(b, width.min);
    Facts result = of_sum(high, low);
    result.must |= high.must | low.must;
    result.may &= high.may | low.may;
    return result;
}

Facts of_choice(const Facts& condition, const Facts& a, const Facts& b) {
    if (!condition.min.is_zero()) return a;
    if (condition.max.is_zero()) return b;
    return {std::min(a.min, b.min), std::max(a.max, b.max), a.must & b.must, a.may | b.may};
}

Facts of_equality(const Facts& a, const Facts& b) {
    const bool apart = a.max < b.min || b.max < a.min;
    const bool bits_clash = !((a.must & ~b.may) | (b.must & ~a.may)).is_zero();
    return decided(false, apart || bits_clash);
}

Facts of_signed_less(const Facts& a, const Facts& b) {
    const auto has_one_sign = [](const Facts& x) {
        return x.min.is_negative() == x.max.is_negative();
    };
    if (!has_one_sign(a) || !has_one_sign(b)) return any_boolean;
    return decided(slt(a.max, b.min), !slt(a.min, b.max));
}

Facts of_operation(Op op, const Facts& a, const Facts& b, const Facts& c) {
    switch (op) {
        case Op::Add: return of_sum(a, b);
        case Op::Sub: return of_complement(of_sum(of_complement(a), b));
        case Op::Mul: return of_product(a, b);
        case Op::Div: return of_quotient(a, b);
        case Op::Mod: return up_to(std::min(a.max, largest_remainder(b)));
        case Op::AddMod:
        case Op::MulMod: return up_to(largest_remainder(c));
        case Op::Lt: return decided(a.max < b.min, a.min >= b.max);
        case Op::Slt: return of_signed_less(a, b);
        case Op::Eq: return of_equality(a, b);
        case Op::And: return {0, std::min(a.max, b.max), a.must & b.must, a.may & b.may};
        case Op::Or: return {std::max(a.min, b.min), Word::max(), a.must | b.must, a.may | b.may};
        case Op::Xor:
            return {.must = (a.must & ~b.may) | (b.must & ~a.may),
                    .may = (a.may | b.may) & ~(a.must & b.must)};
        case Op::Not: return of_complement(a);
        case Op::Byte: return up_to(0xff);
        case Op::Shl: return of_left_shift(a, b);
        case Op::Shr: return of_right_shift(a, b);
        case Op::Clz: return {.min = leading_zeros(a.max), .max = leading_zeros(a.min)};
        case Op::Ite: return of_choice(a, b, c);
        case Op::Slice: return of_low_bits(of_right_shift(a, b), c.min);
        case Op::Concat: return of_concat(a, b, c);
        case Op::AddOverflows:
            return decided(add_overflows(a.min, b.min), !add_overflows(a.max, b.max));
        case Op::MulOverflows:
            return decided(mul_overflows(a.min, b.min), !mul_overflows(a.max, b.max));
        case Op::MulHigh:
            return {.min = multiply_wide(a.min, b.min).high,
                    .max = multiply_wide(a.max, b.max).high};
        case Op::MulDiv: return of_mul_div(a, b, c);
        default: return {};
    }
}

}  // namespace

Facts Facts::between(const Word& low, const Word& high) {
    return tighten({.min = low, .max = high});
}

bool Facts::admits(const Word& value) const {
    return min <= value && value <= max && (value & must) == must && (value & may) == value;
}

Word Facts::confine(const Word& value) const {
    return admits(value) ? value : std::clamp(value & may, min, max);
}

std::optional<Facts> meet(const Facts& a, const Facts& b) {
    const Facts both =
        tighten({std::max(a.min, b.min), std::min(a.max, b.max), a.must | b.must, a.may & b.may});
    if (both.min > both.max || (both.must & both.may) != both.must) return std::nullopt;
    return both;
}

Facts infer(Op op, const Facts& a, const Facts& b, const Facts& c) {
    if (a.is_exact() && b.is_exact() && c.is_exact()) {
        return Facts::exactly(compute(op, a.min, b.min, c.min));
    }
    return tighten(of_operation(op, a, b, c));
}

}  // namespace assay::term
