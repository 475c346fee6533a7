import Proofs.Rewrites.Tactics
import Proofs.Rewrites.Wide
import Term.Rules.Arithmetic

namespace Proofs.Rewrites
open Evm Term

prove add_zero, add_constants, add_constant_to_difference, add_back, add_negation,
  add_hoist_constant, sub_self, sub_constant, sub_addend, sub_own_sum, sub_own_difference,
  sub_minuend, sub_common_addend, sub_inner_addend, sub_innermost_addend,
  sub_inner_addend_and_constant, mul_one, mul_boolean by logic

prove add_to_complement, sub_from_ones by numbers
prove sub_is_high_word by exact high_word
prove sub_sum_is_high_word by rw [← BitVec.sub_sub, high_word]

prove mul_power_of_two by simp only [to_numbers, h.value]
prove mul_minus_one by rw [show c = -1#256 from h]; logic

prove mul_is_wide_quotient by
  split
  · have : inverse 0#256 = 128#256 := by decide
    simp [*, Word.udiv, Word.mulmod, truth]
  · exact wide_quotient ‹_›

prove mul_is_wide_quotient_by_odd by
  have nonzero : c ≠ 0#256 := fun zero => by simp [zero] at h
  rw [shifted_exact (x := x) (y := y) (shifted := _ - _) nonzero (Nat.zero_le _)
    fun i small => by simp only [Nat.add_zero, if_pos small]]
  exact cancel_inverse h

prove mul_is_wide_quotient_by_even by
  have nonzero : c ≠ 0#256 := fun zero => by simp [zero, lshr_eq] at h
  rw [lshr_eq, toNat_zeros] at h
  rw [shifted_exact (x := x) (y := y) (shifted := concat ..) nonzero (Nat.le_refl _)]
  · exact cancel_inverse h
  · have := trailingZeros_le c
    intro i small
    simp only [to_bits, exactLow, exactHigh]
    positions
    grind only

prove div_power_of_two by simp only [to_numbers, h.value]
prove div_self by by_cases x = 0#256 <;> simp [Word.udiv, truth, *]

prove div_factor by
  rw [BitVec.toNat_eq, toNat_udiv, toNat_mul (product_fits x_max_ok y_max_ok h.2),
    Nat.mul_div_cancel _ (by bv_omega)]

prove div_shifted_one by
  simp only [to_numbers, Nat.one_mod_two_pow (by decide : 0 < 256), Nat.one_mul]
  by_cases small : y.toNat < 256
  · rw [Nat.mod_eq_of_lt (Nat.pow_lt_pow_right (by decide) small)]
  · have far := Nat.le_of_not_lt small
    rw [Nat.mod_eq_zero_of_dvd (Nat.pow_dvd_pow 2 far), Nat.div_zero,
      Nat.div_eq_of_lt (Nat.lt_of_lt_of_le x.isLt (Nat.pow_le_pow_right (by decide) far))]

prove mod_small by
  simp only [to_numbers] at *
  rw [if_neg (by omega), Nat.mod_eq_of_lt (by omega)]

prove mod_power_of_two by
  rw [BitVec.toNat_eq, toNat_slice (by rw [toNat_zeros]; exact trailingZeros_le c)]
  simp [toNat_umod, toNat_zeros, h.value]

prove mod_self by simp [Word.umod]

prove mod_factor by
  rw [BitVec.toNat_eq, toNat_umod, toNat_mul (product_fits x_max_ok y_max_ok h)]
  simp

prove sdiv_non_negative by
  rw [Word.sdiv, toInt_of_width x_max_ok h.1, toInt_of_width y_max_ok h.2, ← Int.ofNat_tdiv,
    BitVec.ofInt_natCast, ← toNat_udiv, BitVec.ofNat_toNat, BitVec.setWidth_eq]

prove sdiv_one by simp [Word.sdiv]

prove smod_non_negative by
  rw [Word.smod, toInt_of_width x_max_ok h.1, toInt_of_width y_max_ok h.2, ← Int.ofNat_tmod,
    BitVec.ofInt_natCast, ← BitVec.toNat_umod, BitVec.ofNat_toNat, BitVec.setWidth_eq, Word.umod]

prove addmod_fits by
  rw [Word.addmod, ← toNat_add (by bv_omega), ← BitVec.toNat_umod, Word.ofNat, BitVec.ofNat_toNat,
    BitVec.setWidth_eq, Word.umod]

prove mulmod_fits by
  rw [BitVec.toNat_eq, toNat_mulmod, toNat_umod, toNat_mul (product_fits x_max_ok y_max_ok h)]

prove muldiv_fits by
  rw [mulDiv, ← toNat_mul (product_fits x_max_ok y_max_ok h), ← toNat_udiv, Word.ofNat,
    BitVec.ofNat_toNat, BitVec.setWidth_eq]

prove exp_zero by simp [BitVec.toNat_eq, toNat_pow]

prove exp_small by
  rw [BitVec.toNat_eq, BitVec.toNat_mul, toNat_pow, toNat_pow, Nat.mul_mod_mod, ← Nat.pow_succ',
    show (n - 1#256).toNat.succ = n.toNat by bv_omega]

prove exp_of_zero by
  simp only [BitVec.toNat_eq, toNat_pow, toNat_truth]
  cases x.toNat <;> simp

prove exp_of_power_of_two by
  rw [BitVec.toNat_eq, toNat_pow, toNat_shl, toNat_mul (product_fits x_max_ok (Nat.le_refl _) h.2),
    toNat_zeros, h.1.value, ← Nat.pow_mul, toNat_literal (by decide), Nat.one_mul, Nat.mul_comm]

end Proofs.Rewrites
