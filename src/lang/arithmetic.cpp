#include "lang/arithmetic.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace assay::lang {
namespace {

size_t bits_of(const Integer& number) { return mpz_sizeinbase(number.get_mpz_t(), 2); }

void check_size(const Integer& bits) {
    if (bits <= most_integer_bits) return;
    throw NumberTooLarge("a number needs more than " + std::to_string(most_integer_bits) + " bits");
}

Integer raise(const Integer& base, const Integer& exponent) {
    if (exponent == 0) return 1;
    if (abs(base) <= 1) return exponent % 2 == 0 ? Integer(abs(base)) : base;
    check_size((bits_of(base) - 1) * exponent);
    Integer result;
    mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
    return result;
}

Integer shifted_left(const Integer& number, const Integer& count) {
    if (number == 0) return 0;
    check_size(bits_of(number) + count);
    return number << count.get_ui();
}

}  // namespace

std::optional<Integer> apply(Expr::Kind operation, const Integer& a, const Integer& b) {
    using enum Expr::Kind;
    const auto truth = [](bool holds) { return Integer(holds ? 1 : 0); };
    if ((operation == divide || operation == remainder) && b == 0) return std::nullopt;
    if (operation >= power && operation <= shift_right && b < 0) return std::nullopt;
    switch (operation) {
        case add: return a + b;
        case subtract: return a - b;
        case multiply: check_size(bits_of(a) + bits_of(b)); return a * b;
        case divide: return a / b;
        case remainder: return a % b;
        case power: return raise(a, b);
        case shift_left: return shifted_left(a, b);
        case shift_right: return a >> (b > bits_of(a) ? bits_of(a) : b.get_ui());
        case bit_and: return a & b;
        case bit_or: return a | b;
        case bit_xor: return a ^ b;
        case equal: return truth(a == b);
        case not_equal: return truth(a != b);
        case less: return truth(a < b);
        case less_equal: return truth(a <= b);
        case greater: return truth(a > b);
        case greater_equal: return truth(a >= b);
        default: std::unreachable();
    }
}

mpq_class within_limit(mpq_class fraction) {
    check_size(std::max(bits_of(fraction.get_num()), bits_of(fraction.get_den())));
    return fraction;
}

std::optional<Integer> convert(const Type& type, const Integer& value) {
    if (type.kind == Type::Kind::enumeration) {
        return fits(type, value) ? std::optional(value) : std::nullopt;
    }
    return from_abi_word(type, to_abi_word(type, value));
}

bool fits(const Type& type, const Integer& value) {
    return type.kind == Type::Kind::integer || (type.min() <= value && value <= type.max());
}

bool holds(const Type& wide, const Type& narrow) {
    if (narrow.kind == Type::Kind::integer) return wide.kind == Type::Kind::integer;
    return fits(wide, narrow.min()) && fits(wide, narrow.max());
}

}  // namespace assay::lang
