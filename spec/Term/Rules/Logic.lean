import Term.Notation

/-!
Rules for connectives and choices. A choice's condition ends as a Boolean that is not negated.
-/
namespace Term.Rules

rule_table logic where
  and_self: x & x => x
  and_opposite: p && !p => 0
  and_again: x & (x & y) => x & y
  and_absorb: x & (x | y) => x
  and_resolve: p && (!p || q) => p && q
  and_resolve_negated: !p && (p || q) => !p && q
  and_both_orders: x < y && y < x => 0
  and_choice: p && ite(p, q, r) => p && q
  and_choice_negated: !p && ite(p, q, r) => !p && r
  and_product_check: same(x != 0) && productWraps(x, y) => productWraps(x, y)

  or_self: x | x => x
  or_opposite: p || !p => 1
  or_again: x | (x | y) => x | y
  or_absorb: x | (x & y) => x
  or_opposite_inside: p || (!p || q) => 1
  or_negated_opposite_inside: !p || (p || q) => 1
  or_resolve: p || (!p && q) => p || q
  or_resolve_negated: !p || (p && q) => !p || q
  or_choice: p || ite(p, q, r) => p || r
  or_choice_negated: !p || ite(p, q, r) => !p || q
  or_product_check: same(!x) || !productWraps(x, y) => !productWraps(x, y)

  xor_true: p ^ 1 => !p

  ite_constant: ite(c, x, y) => x if c != 0
  ite_false: ite(0, x, y) => y
  ite_same: ite(x, y, y) => y
  ite_word_condition: ite(x, y, z) => ite(!x, z, y) if max(x) > 1
  ite_negated: ite(!p, x, y) => ite(p, y, x)
  ite_then_true: ite(p, 1, q) => p || q
  ite_then_false: ite(p, 0, q) => !p && q
  ite_else_true: ite(p, q, 1) => !p || q
  ite_else_false: ite(p, q, 0) => p && q
  ite_single_bit: ite(p, c, 0) => p << zeros(c) if isPowerOfTwo(c)
  ite_nested_then: ite(p, ite(p, x, y), z) => ite(p, x, z)
  ite_nested_else: ite(p, x, ite(p, y, z)) => ite(p, x, z)
  ite_equal: ite(x == y, x, y) => y

end Term.Rules
