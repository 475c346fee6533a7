// Rules for comparisons, among them the overflow checks of solc and of the common libraries.
// Negation is comparison with zero, and an order against a constant is always `x < c`.
#include "term/rewrite.hpp"

namespace assay::term {
namespace {

using namespace notation;

constexpr Pattern parts_fit = width(y) <= k && width(x) + k <= 256;
constexpr Pattern parts_equal(P whole) {
    return x == slice(whole, k, 256 - k) && y == slice(whole, 0, k);
}
constexpr Pattern is_top_slice = width(x) <= f + n && n > 1;

// NOLINTBEGIN(misc-redundant-expression): these are patterns
constexpr auto table = std::to_array<Rule>({
    {"eq_self", x == x, 1},
    {"eq_true", p == 1, p},
    {"eq_double_negation", !!p, p},
    {"eq_sum_constant", x + c == d, x == d - c},
    {"eq_own_sum", x + y == x, !y},
    {"eq_common_addend", x + y == x + z, y == z},
    {"eq_two_constants", x + c == y + d, x + (c - d) == y},
    {"eq_difference_zero", !(x - y), x == y},
    {"eq_difference_constant", c - x == d, x == c - d},
    {"eq_own_difference", x - y == x, !y},
    {"eq_common_minuend", x - y == x - z, y == z},
    {"eq_common_subtrahend", x - z == y - z, x == y},
    {"eq_xor_zero", !(x ^ y), x == y},
    {"eq_xor_constant", (x ^ c) == d, x == (c ^ d)},
    {"eq_not_constant", ~x == c, x == ~c},
    {"eq_or_zero", !(x | y), !x && !y, max(x) > 1},
    {"eq_lowest_bit", (x & -x) == c, slice(x, 0, bits(c)) == c, is_power_of_two(c)},
    {"eq_no_lowest_bit", !(x & -x), !x},
    {"eq_concat_constant", concat(x, y, k) == c, parts_equal(c), parts_fit},
    {"eq_concats", concat(x, y, k) == concat(z, u, j), parts_equal(concat(z, u, j)),
     j <= k && parts_fit},
    {"eq_own_low_bits", slice(x, 0, n) == x, x <= mask(n)},
    {"eq_top_slice_zero", !slice(x, f, n), x <= mask(f), is_top_slice},
    {"eq_choice_first", ite(p, c, x) == d, ite(p, c == d, x == d)},
    {"eq_choice_second", ite(p, x, c) == d, ite(p, x == d, c == d)},
    {"eq_own_first_choice", ite(p, x, y) == x, p || x == y},
    {"eq_own_second_choice", ite(p, x, y) == y, !p || x == y},
    {"eq_same_choice", ite(p, x, y) == ite(p, z, u), ite(p, x == z, y == u)},
    {"eq_quotient_zero", !(x / y), !y || x < y},
    {"eq_product_zero", !(x * y), !x || !y, product_fits(x, y)},
    {"eq_high_word_zero", !mul_high(x, y), !product_wraps(x, y)},
    {"eq_product_check", same(x * y) / x == y, ite(!x, !y, !product_wraps(x, y))},

    {"lt_self", x < x, 0},
    {"lt_one", x < 1, !x},
    {"lt_ones", x < c, x != c, c == ones},
    {"lt_constant_first", c < x, !(x < c + 1), c != ones},
    {"lt_sum_check", x + y < x, sum_wraps(x, y)},
    {"lt_complement_check", ~x < y, sum_wraps(x, y)},
    {"lt_difference_check", x < x - y, x < y},
    {"lt_product_check", c / x < y, ite(!x, y != 0, product_wraps(x, y)), c == ones},
    {"lt_own_sum", x < x + y, y != 0 && !sum_wraps(x, y)},
    {"lt_two_constants", x + c < x + d, sum_wraps(x + d, c - d)},
    {"lt_common_addend", x + y < x + z, y < z, sum_fits(x, y) && sum_fits(x, z)},
    {"lt_sum_constant", x + c < d, x < d - c, c <= d && sum_fits(x, c)},
    {"lt_own_quotient", x < x / y, 0},
    {"lt_own_remainder", x % y < y, y != 0},
    {"lt_top_slice", slice(x, f, n) < c, x < (c << f), is_top_slice && bits(c) + f <= 256},
    {"lt_shifted", concat(x, 0, k) < c, x <= ((c - 1) >> k), c != 0 && width(x) + k <= 256},
    {"lt_own_first_choice", x < ite(p, x, y), !p && x < y},
    {"lt_own_second_choice", x < ite(p, y, x), p && x < y},
    {"lt_first_choice_itself", ite(p, x, y) < x, !p && y < x},
    {"lt_second_choice_itself", ite(p, y, x) < x, p && y < x},
    {"lt_choice_first", ite(p, c, x) < d, ite(p, c < d, x < d)},
    {"lt_choice_second", ite(p, x, c) < d, ite(p, x < d, c < d)},

    {"slt_self", signed_less(x, x), 0},
    {"slt_non_negative", signed_less(x, y), x < y, non_negative(x) && non_negative(y)},
    {"slt_zero", signed_less(x, 0), x > mask(255)},

    {"sum_wraps_constant", sum_wraps(x, c), x > ~c},
    {"sum_wraps_back", sum_wraps(x - y, y), x < y},
    {"product_wraps_constant", product_wraps(x, c), x > ones / c, c != 0},
});
// NOLINTEND(misc-redundant-expression)

}  // namespace

std::span<const Rule> comparison_rules() { return table; }

}  // namespace assay::term
