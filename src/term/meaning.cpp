#include "term/meaning.hpp"

#include <utility>

namespace assay::term {
namespace {

Word mask(const Word& count) { return shl(1, count) - 1; }

Word sign_extend(const Word& value, const Word& byte_index) {
    if (byte_index >= 31) return value;
    const uint64_t spare = 248 - (8 * byte_index.low());
    return ashr(value << spare, spare);
}

/// The low word of dividend / divisor, for a divisor that is not zero.
Word divide_wide(const WideWord& dividend, const Word& divisor) {
    if (dividend.high.is_zero()) return dividend.low / divisor;
    Word remainder = dividend.high % divisor;
    Word quotient;
    for (unsigned bit = 256; bit-- > 0;) {
        const bool carry = remainder.is_negative();
        remainder = (remainder << 1) | from_bool(dividend.low.bit(bit));
        const bool fits = carry || remainder >= divisor;
        if (fits) remainder -= divisor;
        quotient = (quotient << 1) | from_bool(fits);
    }
    return quotient;
}

}  // namespace

Word compute(Op op, const Word& a, const Word& b, const Word& c) {
    switch (op) {
        case Op::Add: return a + b;
        case Op::Sub: return a - b;
        case Op::Mul: return a * b;
        case Op::Div: return a / b;
        case Op::Sdiv: return sdiv(a, b);
        case Op::Mod: return a % b;
        case Op::Smod: return smod(a, b);
        case Op::AddMod: return addmod(a, b, c);
        case Op::MulMod: return mulmod(a, b, c);
        case Op::Exp: return pow(a, b);
        case Op::SignExtend: return sign_extend(a, b);
        case Op::Lt: return from_bool(a < b);
        case Op::Slt: return from_bool(slt(a, b));
        case Op::Eq: return from_bool(a == b);
        case Op::And: return a & b;
        case Op::Or: return a | b;
        case Op::Xor: return a ^ b;
        case Op::Not: return ~a;
        case Op::Byte: return b < 32 ? (a >> (248 - (8 * b.low()))) & 0xff : Word{};
        case Op::Shl: return shl(a, b);
        case Op::Shr: return lshr(a, b);
        case Op::Sar: return ashr(a, b);
        case Op::Clz: return leading_zeros(a);
        case Op::Ite: return a.is_zero() ? c : b;
        case Op::Slice: return lshr(a, b) & mask(c);
        case Op::Concat: return shl(a, c) | (b & mask(c));
        case Op::AddOverflows: return from_bool(add_overflows(a, b));
        case Op::MulOverflows: return from_bool(mul_overflows(a, b));
        case Op::MulHigh: return multiply_wide(a, b).high;
        case Op::MulDiv: return c.is_zero() ? Word{} : divide_wide(multiply_wide(a, b), c);
        case Op::Constant:
        case Op::Variable:
        case Op::Apply: break;
    }
    std::unreachable();
}

}  // namespace assay::term
