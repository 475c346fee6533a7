import Term.Notation

/-!
Rules for comparisons, among them the overflow checks of solc and of the common libraries.
Negation is comparison with zero, and an order against a constant is always `x < c`.
-/
namespace Term.Rules

def partsFit := ⟪width(y) <= k && width(x) + k <= 256⟫
def partsEqual (whole : Pattern) := ⟪x == slice(whole, k, 256 - k) && y == slice(whole, 0, k)⟫
def isTopSlice := ⟪width(x) <= f + n && n > 1⟫

rule_table comparison where
  eq_self: x == x => 1
  eq_true: p == 1 => p
  eq_double_negation: !!p => p
  eq_sum_constant: x + c == d => x == d - c
  eq_own_sum: x + y == x => !y
  eq_common_addend: x + y == x + z => y == z
  eq_two_constants: x + c == y + d => x + (c - d) == y
  eq_difference_zero: !(x - y) => x == y
  eq_difference_constant: c - x == d => x == c - d
  eq_own_difference: x - y == x => !y
  eq_common_minuend: x - y == x - z => y == z
  eq_common_subtrahend: x - z == y - z => x == y
  eq_xor_zero: !(x ^ y) => x == y
  eq_xor_constant: (x ^ c) == d => x == (c ^ d)
  eq_not_constant: ~x == c => x == ~c
  eq_or_zero: !(x | y) => !x && !y if max(x) > 1
  eq_lowest_bit: (x & -x) == c => slice(x, 0, bits(c)) == c if isPowerOfTwo(c)
  eq_no_lowest_bit: !(x & -x) => !x
  eq_bit_clear: !(x & (1 << y)) => !slice(x >> y, 0, 1)
  eq_concat_constant: concat(x, y, k) == c => partsEqual(c) if partsFit
  eq_concats: concat(x, y, k) == concat(z, u, j) => partsEqual(concat(z, u, j))
    if j <= k && partsFit
  eq_own_low_bits: slice(x, 0, n) == x => x <= mask(n)
  eq_top_slice_zero: !slice(x, f, n) => x <= mask(f) if isTopSlice
  eq_choice_first: ite(p, c, x) == d => ite(p, c == d, x == d)
  eq_choice_second: ite(p, x, c) == d => ite(p, x == d, c == d)
  eq_own_first_choice: ite(p, x, y) == x => p || x == y
  eq_own_second_choice: ite(p, x, y) == y => !p || x == y
  eq_same_choice: ite(p, x, y) == ite(p, z, u) => ite(p, x == z, y == u)
  eq_quotient_zero: !(x / y) => !y || x < y
  eq_product_zero: !(x * y) => !x || !y if productFits(x, y)
  eq_high_word_zero: !mulHigh(x, y) => !productWraps(x, y)
  eq_product_check: same(x * y) / x == y => ite(!x, !y, !productWraps(x, y))

  lt_self: x < x => 0
  lt_one: x < 1 => !x
  lt_ones: x < c => x != c if c == ones
  lt_constant_first: c < x => !(x < c + 1) if c != ones
  lt_sum_check: x + y < x => sumWraps(x, y)
  lt_complement_check: ~x < y => sumWraps(x, y)
  lt_difference_check: x < x - y => x < y
  lt_product_check: c / x < y => ite(!x, y != 0, productWraps(x, y)) if c == ones
  lt_own_sum: x < x + y => y != 0 && !sumWraps(x, y)
  lt_two_constants: x + c < x + d => sumWraps(x + d, c - d)
  lt_common_addend: x + y < x + z => y < z if sumFits(x, y) && sumFits(x, z)
  lt_sum_constant: x + c < d => x < d - c if c <= d && sumFits(x, c)
  lt_own_quotient: x < x / y => 0
  lt_own_remainder: x % y < y => y != 0
  lt_top_slice: slice(x, f, n) < c => x < (c << f) if isTopSlice && bits(c) + f <= 256
  lt_shifted: concat(x, 0, k) < c => x <= ((c - 1) >> k) if c != 0 && width(x) + k <= 256
  lt_own_first_choice: x < ite(p, x, y) => !p && x < y
  lt_own_second_choice: x < ite(p, y, x) => p && x < y
  lt_first_choice_itself: ite(p, x, y) < x => !p && y < x
  lt_second_choice_itself: ite(p, y, x) < x => p && y < x
  lt_choice_first: ite(p, c, x) < d => ite(p, c < d, x < d)
  lt_choice_second: ite(p, x, c) < d => ite(p, x < d, c < d)

  slt_self: signedLess(x, x) => 0
  slt_non_negative: signedLess(x, y) => x < y if nonNegative(x) && nonNegative(y)
  slt_zero: signedLess(x, 0) => x > mask(255)

  sum_wraps_constant: sumWraps(x, c) => x > ~c
  sum_wraps_back: sumWraps(x - y, y) => x < y
  product_wraps_constant: productWraps(x, c) => x > ones / c if c != 0

end Term.Rules
