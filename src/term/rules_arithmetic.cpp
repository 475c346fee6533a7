// Rules for sums, products and quotients. In all rules x, y, z and u are any terms; p, q and r
// are Booleans; c, d and e are constants; and f, g, j, k, m and n are constants up to 256.
//
// Products are never regrouped, and sums only where nothing wraps, since the compiler's overflow
// checks are recognised by their shape.
#include "term/rewrite.hpp"

namespace assay::term {
namespace {

using namespace notation;

constexpr Pattern power(P base, P exponent) { return node(Op::Exp, base, exponent); }
constexpr Pattern mul_div(P a, P b, P divisor) { return node(Op::MulDiv, a, b, divisor); }

// The 512-bit mulDiv of OpenZeppelin, Solady and Uniswap subtracts the remainder from the product,
// shifts out the divisor's factors of two, and multiplies by the inverse of what is left of it.
constexpr Pattern folded_product = mul_mod(x, y, same(ones));
constexpr Pattern exact_low(P divisor) { return same(x * y) - mul_mod(x, y, divisor); }
constexpr Pattern exact_high(P divisor) {
    return mul_high(x, y) - (x * y < mul_mod(x, y, divisor));
}
constexpr Pattern twos = z & -z;

// NOLINTBEGIN(misc-redundant-expression): these are patterns
constexpr auto table = std::to_array<Rule>({
    {"add_zero", x + 0, x},
    {"add_constants", (x + c) + d, x + (c + d)},
    {"add_constant_to_difference", (c - x) + d, (c + d) - x},
    {"add_back", (x - y) + y, x},
    {"add_negation", x + -y, x - y},
    {"add_to_complement", ~x + c, (c - 1) - x},
    {"add_hoist_constant", (x + c) + y, (x + y) + c,
     sum_fits(x, y) && !sum_wraps(max(x) + max(y), c)},

    {"sub_self", x - x, 0},
    {"sub_constant", x - c, x + -c},
    {"sub_from_ones", c - x, ~x, c == ones},
    {"sub_addend", (x + y) - y, x},
    {"sub_own_sum", x - (x + y), -y},
    {"sub_own_difference", x - (x - y), y},
    {"sub_minuend", (x - y) - x, -y},
    {"sub_common_addend", (x + y) - (x + z), y - z},
    {"sub_inner_addend", ((x + y) + z) - x, y + z},
    {"sub_innermost_addend", (((x + y) + z) + c) - x, (y + z) + c},
    {"sub_inner_addend_and_constant", ((x + y) + c) - (x + d), y + (c - d)},
    {"sub_is_high_word", (folded_product - same(x * y)) - same(folded_product < x * y),
     mul_high(x, y)},
    {"sub_sum_is_high_word", folded_product - same((x * y) + (folded_product < x * y)),
     mul_high(x, y)},

    {"mul_one", x * 1, x},
    {"mul_boolean", x * p, ite(p, x, 0)},
    {"mul_power_of_two", x * c, x << zeros(c), is_power_of_two(c)},
    {"mul_minus_one", x * c, -x, c == ones},
    {"mul_is_wide_quotient",
     ((exact_low(z) / same(twos)) | same(exact_high(z) * ((-twos / twos) + 1))) *
         same(inverse(z / twos)),
     ite(z, mul_div(x, y, z), mul_high(x, y) * 128)},
    {"mul_is_wide_quotient_by_odd", exact_low(c) * d, mul_div(x, y, c), c * d == 1},
    {"mul_is_wide_quotient_by_even",
     concat(same(slice(exact_high(c), 0, zeros(c))),
            slice(exact_low(c), same(zeros(c)), same(256 - zeros(c))), same(256 - zeros(c))) *
         d,
     mul_div(x, y, c), (c >> zeros(c)) * d == 1},

    {"div_power_of_two", x / c, x >> zeros(c), is_power_of_two(c)},
    {"div_self", x / x, x != 0},
    {"div_factor", (x * y) / y, x, min(y) > 0 && product_fits(x, y)},
    {"div_shifted_one", x / (1 << y), x >> y},
    {"mod_small", x % y, x, max(x) < min(y)},
    {"mod_power_of_two", x % c, slice(x, 0, zeros(c)), is_power_of_two(c)},
    {"mod_self", x % x, 0},
    {"mod_factor", (x * y) % y, 0, product_fits(x, y)},
    {"sdiv_non_negative", node(Op::Sdiv, x, y), x / y, non_negative(x) && non_negative(y)},
    {"sdiv_one", node(Op::Sdiv, x, 1), x},
    {"smod_non_negative", node(Op::Smod, x, y), x % y, non_negative(x) && non_negative(y)},
    {"addmod_fits", node(Op::AddMod, x, y, z), (x + y) % z, sum_fits(x, y)},
    {"mulmod_fits", mul_mod(x, y, z), (x * y) % z, product_fits(x, y)},
    {"muldiv_fits", mul_div(x, y, z), (x * y) / z, product_fits(x, y)},

    {"exp_zero", power(x, 0), 1},
    {"exp_small", power(x, n), x * power(x, n - 1), n > 0 && n <= 32},
    {"exp_of_zero", power(0, x), !x},
    {"exp_of_power_of_two", power(c, x), 1 << (x * zeros(c)),
     is_power_of_two(c) && !product_wraps(max(x), zeros(c))},
});
// NOLINTEND(misc-redundant-expression)

}  // namespace

std::span<const Rule> arithmetic_rules() { return table; }

}  // namespace assay::term
