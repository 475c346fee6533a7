import Proofs.Rewrites.SimpSets
import Term.Pattern

/-! From patterns to words, and from words to natural numbers. -/
namespace Proofs.Rewrites
open Evm Term

open Classical in
noncomputable def truth (claim : Prop) : Word := if claim then 1#256 else 0#256

variable {p q : Prop} {a b c : Word}

theorem exists_truth (small : a ≤ 1) : ∃ p, a = truth p :=
  ⟨a ≠ 0#256, by unfold truth; split <;> bv_omega⟩

@[to_words] theorem ofBool_eq (bit : Bool) : Word.ofBool bit = truth (bit = true) := by
  cases bit <;> simp [truth, Word.ofBool]
@[to_words] theorem truth_eq_zero : truth p = 0#256 ↔ ¬p := by by_cases p <;> simp [truth, *]
@[to_words] theorem truth_eq_one : truth p = 1#256 ↔ p := by by_cases p <;> simp [truth, *]
@[to_words] theorem truth_eq_truth : truth p = truth q ↔ (p ↔ q) := by
  by_cases p <;> by_cases q <;> simp [truth, *]
@[to_words] theorem truth_and : truth p &&& truth q = truth (p ∧ q) := by
  by_cases p <;> by_cases q <;> simp [truth, *]
@[to_words] theorem truth_or : truth p ||| truth q = truth (p ∨ q) := by
  by_cases p <;> by_cases q <;> simp [truth, *]
@[to_words] theorem ite_truth {test : Prop} [Decidable test] :
    (if test then truth p else truth q) = truth (test ∧ p ∨ ¬test ∧ q) := by
  by_cases test <;> simp [*]

/-- A count of bits as a word, kept apart from literals. -/
def count (number : Nat) : Word := Word.ofNat number

@[to_words] theorem apply_bitLength : Query.bitLength.apply a = count a.bitLength := (rfl)
@[to_words] theorem apply_zeros : Query.trailingZeros.apply a = count (trailingZeros a) := (rfl)
@[to_words] theorem apply_same : Query.same.apply a = a := (rfl)
@[to_words] theorem apply_inverse : Query.inverse.apply a = inverse a := (rfl)

/-! These five are used before all others, since operands would go stale inside `Decidable`. -/

theorem apply_lt : Op.lt.apply a b c = truth (a < b) := by simp [Op.apply, ofBool_eq]
theorem apply_eq : Op.eq.apply a b c = truth (a = b) := by simp [Op.apply, ofBool_eq]
theorem apply_choice : Op.ite.apply a b c = if a = 0#256 then c else b := (rfl)
theorem apply_addOverflows : Op.addOverflows.apply a b c = truth (2 ^ 256 ≤ a.toNat + b.toNat) := by
  simp only [Op.apply, ofBool_eq, Word.addOverflows, decide_eq_true_eq]
theorem apply_mulOverflows : Op.mulOverflows.apply a b c = truth (2 ^ 256 ≤ a.toNat * b.toNat) := by
  simp only [Op.apply, ofBool_eq, Word.mulOverflows, decide_eq_true_eq]

@[to_words] theorem literal_eq {number : Nat} : Word.ofNat number = BitVec.ofNat 256 number := (rfl)

attribute [to_words] Op.apply BitVec.ofNat_eq_ofNat ne_eq Classical.not_not BitVec.not_lt
  BitVec.not_le BitVec.zero_sub

theorem toNat_truth [Decidable p] : (truth p).toNat = if p then 1 else 0 := by
  by_cases p <;> simp [truth, *]

@[to_numbers] theorem toNat_udiv : (Word.udiv a b).toNat = a.toNat / b.toNat := BitVec.toNat_udiv

theorem toNat_umod : (Word.umod a b).toNat = if b.toNat = 0 then 0 else a.toNat % b.toNat := by
  simp [Word.umod, apply_ite BitVec.toNat, BitVec.toNat_eq]

theorem toNat_mulmod :
    (Word.mulmod a b c).toNat = if c.toNat = 0 then 0 else a.toNat * b.toNat % c.toNat := by
  have := @Nat.mod_lt (a.toNat * b.toNat) c.toNat
  simp only [Word.mulmod, Word.ofNat]
  split <;> split <;> bv_omega

theorem product_le : a.toNat * b.toNat ≤ (2 ^ 256 - 1) * (2 ^ 256 - 1) :=
  Nat.mul_le_mul (by omega) (by omega)

@[to_numbers] theorem toNat_mulHigh : (mulHigh a b).toNat = a.toNat * b.toNat / 2 ^ 256 := by
  have := @product_le a b
  simp only [mulHigh, Word.ofNat]
  bv_omega

theorem shl_eq : Word.shl a b = a <<< b.toNat := by
  by_cases within : b.toNat ≤ 256
  · rw [Word.shl, Nat.min_eq_left within]
  · rw [Word.shl, BitVec.shiftLeft_eq_zero (by omega), BitVec.shiftLeft_eq_zero (by omega)]

theorem lshr_eq : Word.lshr a b = a >>> b.toNat := by
  by_cases within : b.toNat ≤ 256
  · rw [Word.lshr, Nat.min_eq_left within]
  · rw [Word.lshr, BitVec.ushiftRight_eq_zero (by omega), BitVec.ushiftRight_eq_zero (by omega)]

@[to_numbers] theorem toNat_shl : (Word.shl a b).toNat = a.toNat * 2 ^ b.toNat % 2 ^ 256 := by
  rw [shl_eq, BitVec.toNat_shiftLeft, Nat.shiftLeft_eq]

@[to_numbers] theorem toNat_lshr : (Word.lshr a b).toNat = a.toNat / 2 ^ b.toNat := by
  rw [lshr_eq, BitVec.toNat_ushiftRight, Nat.shiftRight_eq_div_pow]

@[to_words] theorem mask_eq : Word.shl 1#256 a - 1#256 = lowMask a := (rfl)

theorem toNat_lowMask : (lowMask a).toNat = 2 ^ min a.toNat 256 - 1 := by
  have := Nat.pow_le_pow_right (n := 2) (by omega) (Nat.min_le_right a.toNat 256)
  have := Nat.two_pow_pos (min a.toNat 256)
  simp only [lowMask, Word.shl, BitVec.toNat_sub, BitVec.toNat_shiftLeft, Nat.shiftLeft_eq,
    BitVec.ofNat_eq_ofNat, BitVec.toNat_ofNat, Nat.reducePow, Nat.reduceMod, Nat.one_mul]
  omega

theorem toNat_slice (within : c.toNat ≤ 256) :
    (slice a b c).toNat = a.toNat / 2 ^ b.toNat % 2 ^ c.toNat := by
  rw [slice, BitVec.toNat_and, toNat_lowMask, Nat.min_eq_left within, toNat_lshr,
    Nat.and_two_pow_sub_one_eq_mod]

theorem toNat_powNat (base : Word) (exponent : Nat) :
    (Word.powNat base exponent).toNat = base.toNat ^ exponent % 2 ^ 256 := by
  fun_induction Word.powNat base exponent with
  | case1 => simp
  | case2 base exponent _ smaller =>
    rw [BitVec.toNat_mul, smaller, BitVec.toNat_mul, ← Nat.pow_mod, Nat.mul_mod_mod,
      ← Nat.pow_two, ← Nat.pow_mul]
    split
    · rw [← Nat.pow_succ', show (2 * (exponent / 2)).succ = exponent by omega]
    · simp [show 2 * (exponent / 2) = exponent by omega]

@[to_numbers] theorem toNat_pow : (Word.pow a b).toNat = a.toNat ^ b.toNat % 2 ^ 256 :=
  toNat_powNat ..

theorem bitLength_le_iff {length : Nat} : a.bitLength ≤ length ↔ a.toNat < 2 ^ length := by
  unfold Word.bitLength
  split
  · simp [*, Nat.two_pow_pos]
  · exact Nat.log2_lt (by bv_omega)

theorem bitLength_le (a : Word) : a.bitLength ≤ 256 := bitLength_le_iff.2 a.isLt

theorem trailingZeros_le (a : Word) : trailingZeros a ≤ 256 := by
  have := BitVec.clz_le (x := a.reverse)
  simpa [trailingZeros, BitVec.ctz, BitVec.le_def] using this

@[to_numbers, to_positions] theorem toNat_bitLength : (count a.bitLength).toNat = a.bitLength :=
  Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (bitLength_le a) (by decide))

@[to_numbers, to_positions] theorem toNat_zeros :
    (count (trailingZeros a)).toNat = trailingZeros a :=
  Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (trailingZeros_le a) (by decide))

@[to_numbers, to_positions] theorem toNat_literal {number : Nat} (small : number ≤ 256) :
    (BitVec.ofNat 256 number).toNat = number :=
  Nat.mod_eq_of_lt (by omega)

@[to_positions] theorem toNat_add (fits : a.toNat + b.toNat < 2 ^ 256) :
    (a + b).toNat = a.toNat + b.toNat := BitVec.toNat_add_of_lt fits
@[to_positions] theorem toNat_sub (fits : b.toNat ≤ a.toNat) : (a - b).toNat = a.toNat - b.toNat :=
  BitVec.toNat_sub_of_le fits
@[to_positions] theorem toNat_mul (fits : a.toNat * b.toNat < 2 ^ 256) :
    (a * b).toNat = a.toNat * b.toNat := BitVec.toNat_mul_of_lt fits

attribute [to_positions] BitVec.le_def BitVec.lt_def
attribute [to_numbers] BitVec.le_def BitVec.lt_def BitVec.toNat_eq BitVec.toNat_add BitVec.toNat_sub
  BitVec.toNat_mul BitVec.toNat_neg BitVec.toNat_not BitVec.toNat_ofNat toNat_umod toNat_mulmod

theorem product_fits {aMax bMax : Word} (first : a ≤ aMax) (second : b ≤ bMax)
    (fits : ¬2 ^ 256 ≤ aMax.toNat * bMax.toNat) : a.toNat * b.toNat < 2 ^ 256 :=
  Nat.lt_of_le_of_lt (Nat.mul_le_mul first second) (Nat.lt_of_not_le fits)

theorem lt_of_width {bound : Word} {length : Nat} (below : a.toNat ≤ bound.toNat)
    (narrow : bound.bitLength ≤ length) : a.toNat < 2 ^ length :=
  Nat.lt_of_le_of_lt below (bitLength_le_iff.1 narrow)

theorem toInt_of_width {bound : Word} (below : a ≤ bound)
    (narrow : count bound.bitLength < 256#256) : a.toInt = a.toNat := by
  rw [BitVec.lt_def, toNat_bitLength] at narrow
  have := lt_of_width (length := 255) below (Nat.le_of_lt_succ narrow)
  exact BitVec.toInt_eq_toNat_of_lt (by omega)

end Proofs.Rewrites
