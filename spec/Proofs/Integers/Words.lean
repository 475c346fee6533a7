import Term.Meaning

/-! The operations on words, as natural numbers. -/
namespace Proofs.Integers
open Evm Term

/-- `omega`, on each side of each `if`. -/
macro "arith" : tactic => `(tactic| ((repeat' split) <;> omega))

/-- The remainder, as the EVM has it. -/
def rest (x y : Nat) : Nat := if y = 0 then 0 else x % y

theorem rest_le_left (x y : Nat) : rest x y ≤ x := by
  have := Nat.mod_le x y
  unfold rest; split <;> omega

theorem word_eq_zero (x : Word) : x = 0 ↔ x.toNat = 0 := BitVec.toNat_eq

theorem toNat_reduced (x : Nat) (y : Word) :
    (if y = 0 then 0 else Word.ofNat (x % y.toNat)).toNat = rest x y.toNat := by
  simp only [rest, word_eq_zero]
  split
  · rfl
  · exact Nat.mod_eq_of_lt (Nat.lt_trans (Nat.mod_lt _ (by omega)) y.isLt)

theorem toNat_umod (x y : Word) : (Word.umod x y).toNat = rest x.toNat y.toNat := by
  simp only [Word.umod, rest, word_eq_zero]
  split <;> simp

def shiftFactor (shift : Word) : Nat := if shift.toNat < 256 then 2 ^ shift.toNat else 0

theorem toNat_shl (x shift : Word) :
    (Word.shl x shift).toNat = x.toNat * shiftFactor shift % 2 ^ 256 := by
  rw [Word.shl, BitVec.toNat_shiftLeft, Nat.shiftLeft_eq, shiftFactor]
  split
  · rw [Nat.min_eq_left (by omega)]
  · rw [Nat.min_eq_right (by omega), Nat.mul_mod_left, Nat.mul_zero]

theorem shiftRight_eq_div {x : Nat} (small : x < 2 ^ 256) (shift : Word) :
    x >>> min shift.toNat 256 = x / shiftFactor shift := by
  rw [Nat.shiftRight_eq_div_pow, shiftFactor]
  split
  · rw [Nat.min_eq_left (by omega)]
  · rw [Nat.min_eq_right (by omega), Nat.div_eq_of_lt small, Nat.div_zero]

theorem toNat_ashr (x shift : Word) : (Word.ashr x shift).toNat =
    if 2 ^ 255 ≤ x.toNat then 2 ^ 256 - 1 - (2 ^ 256 - 1 - x.toNat) / shiftFactor shift
    else x.toNat / shiftFactor shift := by
  rw [Word.ashr, BitVec.toNat_sshiftRight, BitVec.msb_eq_decide, shiftRight_eq_div x.isLt,
    shiftRight_eq_div (by omega)]
  simp only [decide_eq_true_eq]

theorem toNat_lowMask (width : Word) : (lowMask width).toNat = 2 ^ min width.toNat 256 - 1 := by
  have : 2 ^ min width.toNat 256 ≤ 2 ^ 256 := Nat.pow_le_pow_right (by omega) (by omega)
  have := Nat.two_pow_pos (min width.toNat 256)
  have one : (1 : Word).toNat = 1 := rfl
  rw [lowMask, BitVec.toNat_sub, Word.shl, BitVec.toNat_shiftLeft, Nat.shiftLeft_eq, one]
  omega

theorem toNat_concat (high low width : Word) : (concat high low width).toNat =
    2 ^ min width.toNat 256 * (high.toNat % 2 ^ (256 - min width.toNat 256)) +
      low.toNat % 2 ^ min width.toNat 256 := by
  rw [Nat.two_pow_add_eq_or_of_lt (Nat.mod_lt _ (Nat.two_pow_pos _)), ← Nat.mul_mod_mul_left,
    ← Nat.pow_add, Nat.add_sub_cancel' (by omega), concat, BitVec.toNat_or, BitVec.toNat_and,
    toNat_lowMask, Nat.and_two_pow_sub_one_eq_mod, Word.shl, BitVec.toNat_shiftLeft,
    Nat.shiftLeft_eq, Nat.mul_comm]

theorem toNat_of_disjoint {x y z : Word} (disjoint : x &&& y = 0) (union : x ||| y = z) :
    x.toNat + y.toNat = z.toNat := by
  rw [← BitVec.toNat_add_of_and_eq_zero disjoint, BitVec.add_eq_or_of_and_eq_zero _ _ disjoint,
    union]

theorem or_add_and (x y : Word) : (x ||| y).toNat + (x &&& y).toNat = x.toNat + y.toNat := by
  have : (x &&& ~~~y).toNat + (x &&& y).toNat = x.toNat := by
    apply toNat_of_disjoint <;> ext i <;> simp <;> grind
  have : (x &&& ~~~y).toNat + y.toNat = (x ||| y).toNat := by
    apply toNat_of_disjoint <;> ext i <;> simp <;> grind
  omega

theorem xor_add_and (x y : Word) : (x ^^^ y).toNat + (x &&& y).toNat = (x ||| y).toNat := by
  apply toNat_of_disjoint <;> ext i <;> simp <;> grind

theorem and_is_negative (x y : Word) :
    2 ^ 255 ≤ (x &&& y).toNat ↔ 2 ^ 255 ≤ x.toNat ∧ 2 ^ 255 ≤ y.toNat := by
  have := BitVec.msb_and (x := x) (y := y)
  simpa only [BitVec.msb_eq_decide, ← Bool.decide_and, decide_eq_decide] using this

theorem or_is_negative (x y : Word) :
    2 ^ 255 ≤ (x ||| y).toNat ↔ 2 ^ 255 ≤ x.toNat ∨ 2 ^ 255 ≤ y.toNat := by
  have := BitVec.msb_or (x := x) (y := y)
  simpa only [BitVec.msb_eq_decide, ← Bool.decide_or, decide_eq_decide] using this

theorem xor_is_negative (x y : Word) :
    2 ^ 255 ≤ (x ^^^ y).toNat ↔ ¬(2 ^ 255 ≤ x.toNat ↔ 2 ^ 255 ≤ y.toNat) := by
  have := BitVec.msb_xor (x := x) (y := y)
  simp only [BitVec.msb_eq_decide] at this
  grind

theorem boolean_cases {x : Word} (small : x.toNat ≤ 1) : x = 0 ∨ x = 1 := by
  simp only [BitVec.toNat_eq]
  show x.toNat = 0 ∨ x.toNat = 1
  omega

theorem boolean_and {x : Word} (small : x.toNat ≤ 1) (y : Word) :
    (x &&& y).toNat = if 0 < x.toNat then y.toNat % 2 ^ 1 else 0 := by
  rcases boolean_cases small with rfl | rfl <;> simp [Nat.one_and_eq_mod_two]

def size (x : Word) : Nat := if 2 ^ 255 ≤ x.toNat then 2 ^ 256 - x.toNat else x.toNat

theorem size_le (x : Word) : size x ≤ 2 ^ 255 := by unfold size; arith

def withSign (negative : Bool) (n : Nat) : Int := if negative then -n else n

theorem toInt_eq_withSign (x : Word) : x.toInt = withSign (2 ^ 255 ≤ x.toNat) (size x) := by
  have := x.isLt
  simp only [BitVec.toInt_eq_toNat_cond, withSign, size, decide_eq_true_eq]
  arith

theorem sdiv_eq (x y : Word) : Word.sdiv x y = .ofInt 256
    (withSign (decide (2 ^ 255 ≤ x.toNat) != decide (2 ^ 255 ≤ y.toNat)) (size x / size y)) := by
  rw [Word.sdiv, toInt_eq_withSign, toInt_eq_withSign]
  cases decide (2 ^ 255 ≤ x.toNat) <;> cases decide (2 ^ 255 ≤ y.toNat) <;>
    simp [withSign, Int.tdiv_eq_ediv_of_nonneg]

theorem smod_eq (x y : Word) :
    Word.smod x y = .ofInt 256 (withSign (2 ^ 255 ≤ x.toNat) (rest (size x) (size y))) := by
  have : size y = 0 ↔ y = 0 := by have := y.isLt; rw [word_eq_zero, size]; arith
  rw [Word.smod, toInt_eq_withSign, toInt_eq_withSign, rest]
  simp only [this]
  split
  · simp [withSign]
  · cases decide (2 ^ 255 ≤ x.toNat) <;> cases decide (2 ^ 255 ≤ y.toNat) <;>
      simp [withSign, Int.tmod_eq_emod_of_nonneg]

theorem sdiv_mul (x y : Word) (positive : 0 < y.toNat) : Word.sdiv x y * y = x - Word.smod x y := by
  rw [Word.smod, if_neg (by rw [word_eq_zero]; omega), BitVec.eq_sub_iff_add_eq]
  have := congrArg (BitVec.ofInt 256) (Int.tdiv_mul_add_tmod x.toInt y.toInt)
  rwa [BitVec.ofInt_add, BitVec.ofInt_mul, BitVec.ofInt_toInt, BitVec.ofInt_toInt] at this

theorem powNat_zero (x : Word) : Word.powNat x 0 = 1 := by rw [Word.powNat]; rfl

theorem powNat_one (x : Word) : Word.powNat x 1 = x := by rw [Word.powNat]; simp [powNat_zero]

theorem powNat_boolean {x : Word} (small : x.toNat ≤ 1) (n : Nat) :
    Word.powNat x n = if n = 0 then 1 else x := by
  have square : x * x = x := by rcases boolean_cases small with rfl | rfl <;> rfl
  induction n using Nat.strongRecOn with | _ n smaller =>
  rw [Word.powNat]
  split
  · rfl
  · rw [square, smaller _ (by omega)]
    split <;> split <;> first | omega | simp

end Proofs.Integers
