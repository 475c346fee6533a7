import Term.Notation

/-!
Rules for sums, products and quotients. Products are never regrouped, and sums only where nothing
wraps, since the compiler's overflow checks are recognised by their shape.
-/
namespace Term.Rules

def sdiv := Pattern.binary .sdiv
def smod := Pattern.binary .smod
def power := Pattern.binary .exp
def addMod := Pattern.ternary .addMod
def mulMod := Pattern.ternary .mulMod
def mulDiv := Pattern.ternary .mulDiv

/-!
The 512-bit mulDiv of OpenZeppelin, Solady and Uniswap subtracts the remainder from the product,
shifts out the divisor's factors of two, and multiplies by the inverse of what is left of it.
-/
def foldedProduct := ⟪mulMod(x, y, same(ones))⟫
def exactLow (divisor : Pattern) := ⟪same(x * y) - mulMod(x, y, divisor)⟫
def exactHigh (divisor : Pattern) := ⟪mulHigh(x, y) - (x * y < mulMod(x, y, divisor))⟫
def twos := ⟪z & -z⟫

rule_table arithmetic where
  add_zero: x + 0 => x
  add_constants: (x + c) + d => x + (c + d)
  add_constant_to_difference: (c - x) + d => (c + d) - x
  add_back: (x - y) + y => x
  add_negation: x + -y => x - y
  add_to_complement: ~x + c => (c - 1) - x
  add_hoist_constant: (x + c) + y => (x + y) + c if sumFits(x, y) && !sumWraps(max(x) + max(y), c)

  sub_self: x - x => 0
  sub_constant: x - c => x + -c
  sub_from_ones: c - x => ~x if c == ones
  sub_addend: (x + y) - y => x
  sub_own_sum: x - (x + y) => -y
  sub_own_difference: x - (x - y) => y
  sub_minuend: (x - y) - x => -y
  sub_common_addend: (x + y) - (x + z) => y - z
  sub_inner_addend: ((x + y) + z) - x => y + z
  sub_innermost_addend: (((x + y) + z) + c) - x => (y + z) + c
  sub_inner_addend_and_constant: ((x + y) + c) - (x + d) => y + (c - d)
  sub_is_high_word: (foldedProduct - same(x * y)) - same(foldedProduct < x * y) => mulHigh(x, y)
  sub_sum_is_high_word: foldedProduct - same((x * y) + (foldedProduct < x * y)) => mulHigh(x, y)

  mul_one: x * 1 => x
  mul_boolean: x * p => ite(p, x, 0)
  mul_power_of_two: x * c => x << zeros(c) if isPowerOfTwo(c)
  mul_minus_one: x * c => -x if c == ones
  mul_is_wide_quotient:
    ((exactLow(z) / same(twos)) | same(exactHigh(z) * ((-twos / twos) + 1)))
      * same(inverse(z / twos))
    => ite(z, mulDiv(x, y, z), mulHigh(x, y) * 128)
  mul_is_wide_quotient_by_odd: exactLow(c) * d => mulDiv(x, y, c) if c * d == 1
  mul_is_wide_quotient_by_even:
    concat(same(slice(exactHigh(c), 0, zeros(c))),
      slice(exactLow(c), same(zeros(c)), same(256 - zeros(c))), same(256 - zeros(c))) * d
    => mulDiv(x, y, c) if (c >> zeros(c)) * d == 1

  div_power_of_two: x / c => x >> zeros(c) if isPowerOfTwo(c)
  div_self: x / x => x != 0
  div_factor: (x * y) / y => x if min(y) > 0 && productFits(x, y)
  div_shifted_one: x / (1 << y) => x >> y
  mod_small: x % y => x if max(x) < min(y)
  mod_power_of_two: x % c => slice(x, 0, zeros(c)) if isPowerOfTwo(c)
  mod_self: x % x => 0
  mod_factor: (x * y) % y => 0 if productFits(x, y)
  sdiv_non_negative: sdiv(x, y) => x / y if nonNegative(x) && nonNegative(y)
  sdiv_one: sdiv(x, 1) => x
  smod_non_negative: smod(x, y) => x % y if nonNegative(x) && nonNegative(y)
  addmod_fits: addMod(x, y, z) => (x + y) % z if sumFits(x, y)
  mulmod_fits: mulMod(x, y, z) => (x * y) % z if productFits(x, y)
  muldiv_fits: mulDiv(x, y, z) => (x * y) / z if productFits(x, y)

  exp_zero: power(x, 0) => 1
  exp_small: power(x, n) => x * power(x, n - 1) if n > 0 && n <= 32
  exp_of_zero: power(0, x) => !x
  exp_of_power_of_two: power(c, x) => 1 << (x * zeros(c))
    if isPowerOfTwo(c) && !productWraps(max(x), zeros(c))

end Term.Rules
