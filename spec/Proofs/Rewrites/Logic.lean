import Proofs.Rewrites.Tactics
import Term.Rules.Logic

namespace Proofs.Rewrites
open Evm Term

prove and_self, and_again, and_absorb, or_self, or_again, or_absorb by bitwise

prove and_opposite, and_resolve, and_resolve_negated, and_both_orders, and_choice,
  and_choice_negated, or_opposite, or_opposite_inside, or_negated_opposite_inside, or_resolve,
  or_resolve_negated, or_choice, or_choice_negated, ite_constant, ite_false, ite_same,
  ite_word_condition, ite_negated, ite_then_true, ite_then_false, ite_else_true, ite_else_false,
  ite_nested_then, ite_nested_else, ite_equal by logic

prove and_product_check, or_product_check by by_cases x = 0#256 <;> simp [*]

prove xor_true by by_cases p <;> simp [truth, *]

prove ite_single_bit by
  have := h.bits
  by_cases p <;> simp only [truth, *, ↓reduceIte] <;> bitwise

end Proofs.Rewrites
