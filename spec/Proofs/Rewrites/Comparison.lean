import Proofs.Rewrites.Tactics
import Term.Rules.Comparison

namespace Proofs.Rewrites
open Evm Term

prove eq_self, eq_true, eq_double_negation, eq_sum_constant, eq_own_sum, eq_common_addend,
  eq_two_constants, eq_difference_zero, eq_difference_constant, eq_own_difference,
  eq_common_minuend, eq_common_subtrahend, eq_choice_first, eq_choice_second, eq_own_first_choice,
  eq_own_second_choice, eq_same_choice by logic

prove eq_xor_zero by exact BitVec.xor_eq_zero_iff
prove eq_xor_constant by rw [← BitVec.xor_left_inj c]; simp [BitVec.xor_assoc, BitVec.xor_comm c]
prove eq_not_constant by exact BitVec.not_eq_comm
prove eq_or_zero by exact BitVec.or_eq_zero_iff

prove eq_lowest_bit by
  have := above_zeros x
  have := lowest_bit x
  have := h.small
  have := h.length
  simp only [eq_iff_bits, bit_twos, bit_slice, h.bits, toNat_bitLength,
    BitVec.toNat_ofNat, Nat.zero_mod, Nat.zero_add]
  refine ⟨fun all => ?_, fun all => ?_⟩
  · have := all (trailingZeros c)
    grind only
  · have := all (trailingZeros c)
    have := all (trailingZeros x)
    grind only

prove eq_no_lowest_bit by
  refine ⟨fun none => ?_, fun zero => by simp [zero]⟩
  simpa [bit_twos, zeros_lt_iff] using zero_bits none (trailingZeros x)

prove eq_bit_clear by
  simp only [slice_one_eq_zero]
  simp only [eq_iff_bits, to_bits, toNat_literal (Nat.zero_le _), Nat.add_zero]
  exact ⟨fun all set => by simpa [set, set.lt] using all y.toNat, by grind only⟩

theorem concat_eq_iff {x y k x_max y_max whole : Word} (k_ok : k ≤ 256#256) (x_max_ok : x ≤ x_max)
    (y_max_ok : y ≤ y_max)
    (fit : count y_max.bitLength ≤ k ∧ count x_max.bitLength + k ≤ 256#256) :
    concat x y k = whole ↔ x = slice whole k (256#256 - k) ∧ y = slice whole 0#256 k := by
  constructor
  · rintro rfl
    constructor <;> bitwise
  · rintro ⟨rfl, rfl⟩
    clear x_max_ok y_max_ok fit
    bitwise

prove eq_concat_constant by exact concat_eq_iff k_ok x_max_ok y_max_ok h
prove eq_concats by exact concat_eq_iff k_ok x_max_ok y_max_ok h.2

theorem le_mask_iff {x n : Word} (n_ok : n ≤ 256#256) : x ≤ lowMask n ↔ x.toNat < 2 ^ n.toNat := by
  have := Nat.two_pow_pos n.toNat
  rw [BitVec.le_def, toNat_lowMask, Nat.min_eq_left (b := 256) n_ok]
  omega

prove eq_own_low_bits by
  rw [le_mask_iff n_ok, BitVec.toNat_eq, toNat_slice n_ok]
  simp [Nat.mod_eq_iff_lt]

theorem top_slice {x x_max f n : Word} (f_ok : f ≤ 256#256) (n_ok : n ≤ 256#256)
    (x_max_ok : x ≤ x_max) (top : count x_max.bitLength ≤ f + n) :
    slice x f n = Word.lshr x f := by bitwise

prove eq_top_slice_zero by
  rw [top_slice f_ok n_ok x_max_ok h.1, le_mask_iff f_ok, BitVec.toNat_eq, toNat_lshr]
  simp

prove eq_quotient_zero by simp [BitVec.toNat_eq, toNat_udiv, BitVec.lt_def]

prove eq_product_zero by
  simp only [BitVec.toNat_eq, toNat_mul (product_fits x_max_ok y_max_ok h)]
  exact Nat.mul_eq_zero

prove eq_high_word_zero by numbers

prove eq_product_check by
  by_cases zero : x = 0#256
  · simp [zero, Word.udiv, @eq_comm _ y]
  simp only [zero, false_and, or_false, not_false_iff, true_and]
  simp only [to_numbers, Nat.zero_mod] at zero ⊢
  refine ⟨fun equal => ?_, fun fits => ?_⟩
  · have := Nat.mul_div_le (x.toNat * y.toNat % 2 ^ 256) x.toNat
    rw [equal] at this
    omega
  · rw [Nat.mod_eq_of_lt (by omega), Nat.mul_div_cancel_left _ (by omega)]

prove lt_self, lt_own_first_choice, lt_own_second_choice, lt_first_choice_itself,
  lt_second_choice_itself, lt_choice_first, lt_choice_second, slt_self by
  grind only [truth, Word.slt, BitVec.slt]

prove lt_one, lt_ones, lt_constant_first, lt_sum_check, lt_complement_check, lt_difference_check,
  lt_own_sum, lt_two_constants, lt_common_addend, lt_sum_constant, sum_wraps_constant,
  sum_wraps_back by numbers

theorem ones_div_lt_iff {x y : Word} (nonzero : x ≠ 0#256) :
    Word.udiv (~~~0#256) x < y ↔ 2 ^ 256 ≤ y.toNat * x.toNat := by
  rw [BitVec.lt_def, toNat_udiv, Nat.div_lt_iff_lt_mul (by bv_omega)]
  bv_omega

prove lt_product_check by
  by_cases zero : x = 0#256
  · simp [zero, Word.udiv, BitVec.pos_iff_ne_zero]
  · simp only [h, ones_div_lt_iff zero, Nat.mul_comm, zero, false_and, or_false, not_false_iff,
      true_and]

prove product_wraps_constant by exact (ones_div_lt_iff h).symm
prove lt_own_quotient by simp only [to_numbers, Nat.div_le_self]

prove lt_own_remainder by
  have := @Nat.mod_lt x.toNat y.toNat
  simp only [to_numbers, Nat.zero_mod]
  split <;> omega

theorem toNat_shl_of_fits {x k : Word} {length : Nat} (narrow : x.toNat < 2 ^ length)
    (fits : length + k.toNat ≤ 256) : (Word.shl x k).toNat = x.toNat * 2 ^ k.toNat := by
  have := Nat.mul_lt_mul_of_pos_right narrow (Nat.two_pow_pos k.toNat)
  have := Nat.pow_le_pow_right (n := 2) (by decide) fits
  rw [toNat_shl, Nat.mod_eq_of_lt (by rw [Nat.pow_add] at this; omega)]

prove lt_top_slice by
  rw [top_slice f_ok n_ok x_max_ok h.1.1]
  gather
  positions
  rw [toNat_lshr, toNat_shl_of_fits (bitLength_le_iff.1 (Nat.le_refl _)) (by omega),
    Nat.div_lt_iff_lt_mul (Nat.two_pow_pos _)]

prove lt_shifted by
  have : (c - 1#256).toNat + 1 = c.toNat := by bv_omega
  rw [show concat x 0#256 k = Word.shl x k by simp [concat]]
  generalize c - 1#256 = previous at *
  gather
  positions
  rw [toNat_lshr, toNat_shl_of_fits (lt_of_width x_max_ok (Nat.le_refl _)) (by omega),
    Nat.le_div_iff_mul_le (Nat.two_pow_pos _)]
  omega

prove slt_non_negative by
  simp [Word.slt, BitVec.slt, toInt_of_width x_max_ok h.1, toInt_of_width y_max_ok h.2,
    BitVec.lt_def]

prove slt_zero by
  simp only [Word.slt, BitVec.slt, decide_eq_true_eq, BitVec.toInt_zero, BitVec.toInt_neg_iff,
    BitVec.lt_def, toNat_lowMask, toNat_literal (by decide : 255 ≤ 256)]
  rw [Nat.min_eq_left (by decide)]
  omega

end Proofs.Rewrites
