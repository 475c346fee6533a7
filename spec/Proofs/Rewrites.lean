import Proofs.Rewrites.Arithmetic
import Proofs.Rewrites.Comparison
import Proofs.Rewrites.Logic
import Proofs.Rewrites.Packing
import Term.Rules

namespace Proofs.Rewrites
open Evm Term

/-- A rule without a proof is left in the goal, by name. -/
theorem rules_sound : ∀ rule ∈ rules, rule.Sound := by
  simp only [rules, List.forall_mem_append]
  and_intros <;>
    simp only [Rules.arithmetic, Rules.packing, Rules.comparison, Rules.logic, sound_rules,
      List.forall_mem_cons, List.not_mem_nil, false_imp_iff, implies_true, true_and]

theorem rules_wellFormed : ∀ rule ∈ rules, rule.isWellFormed := by decide +kernel

theorem apply_swap (op : Op) (commutes : op.commutes) (a b c : Word) :
    op.apply a b c = op.apply b a c := by
  cases op <;> first
    | contradiction
    | simp only [Op.apply, Word.addmod, Word.mulmod, Word.addOverflows, Word.mulOverflows, mulHigh,
        mulDiv, Nat.add_comm a.toNat, Nat.mul_comm a.toNat, BitVec.add_comm a, BitVec.mul_comm a,
        BitVec.and_comm a, BitVec.or_comm a, BitVec.xor_comm a, BEq.comm (a := a)]

end Proofs.Rewrites
