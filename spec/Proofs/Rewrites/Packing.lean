import Proofs.Rewrites.Tactics
import Term.Rules.Packing

namespace Proofs.Rewrites
open Evm Term

prove shl_position, shr_position, sar_non_negative, sar_far by bitwise

prove sar_position by
  have sign : slice x 255#256 (256#256 - 255#256) = 0#256 ↔ ¬Bit x 255 := slice_one_eq_zero
  bitwise

prove byte_position by
  rw [byte, if_pos (by exact h), show (0xff : Word) = lowMask 8#256 by decide]
  rfl

prove byte_outside by exact if_neg (by bv_omega)
prove extend_whole by exact if_neg (by bv_omega)

prove extend_position by
  simp only [signExtend, BitVec.ofNat_eq_ofNat, if_pos h]
  have : (8#256 * c).toNat ≤ 240 := by bv_omega
  generalize 8#256 * c = start at *
  have sign := @slice_one_eq_zero x (start + 7#256)
  bitwise

prove slice_whole, slice_clip, slice_slice, slice_low_part, slice_high_part, slice_both_parts,
  concat_no_low, concat_no_high, concat_clip_high, concat_clip_low, concat_nest_right,
  concat_constants, concat_slices, concat_slices_over_rest, concat_known_high, concat_known_low by
  bitwise

/-- Positions that are multiples of a field's width are equal or a whole field apart. -/
theorem fields_apart {u z u_may z_may n : Word} (u_may_ok : u &&& u_may = u)
    (z_may_ok : z &&& z_may = z)
    (aligned : n ≤ Word.shl 1#256 (count (trailingZeros (u_may ||| z_may)))) :
    (u = z ↔ u.toNat = z.toNat) ∧
      (u.toNat = z.toNat ∨ u.toNat + n.toNat ≤ z.toNat ∨ z.toNat + n.toNat ≤ u.toNat) := by
  have low := above_zeros (u_may ||| z_may)
  have first := two_pow_dvd fun i set => low i (bit_or.2 (.inl (may_bits u_may_ok i set)))
  have second := two_pow_dvd fun i set => low i (bit_or.2 (.inr (may_bits z_may_ok i set)))
  rw [BitVec.le_def, toNat_shl, toNat_zeros, toNat_literal (by decide), Nat.one_mul] at aligned
  have := Nat.le_trans aligned (Nat.mod_le ..)
  have := fun positive => Nat.le_of_dvd positive (Nat.dvd_sub first second)
  have := fun positive => Nat.le_of_dvd positive (Nat.dvd_sub second first)
  exact ⟨BitVec.toNat_eq, by omega⟩

prove field_of_choice by split <;> rfl

prove field_set, field_flipped, field_cleared by
  have apart := fields_apart u_may_ok z_may_ok h.2
  replace h := h.1
  clear u_may_ok z_may_ok
  bitwise

prove and_covered, or_covered, xor_disjoint by
  each_bit
  have := zero_bits h i
  simp only [to_bits] at this
  grind only

prove and_low_mask by
  have apart (i) := zero_bits h i
  rw [← BitVec.not_not (b := c), ← BitVec.neg_eq_not_add, BitVec.not_not] at apart
  simp only [bit_and, bit_neg_zeros, bit_not] at apart
  have := top_bit c
  have := lowest_bit (~~~c)
  have := above_zeros (~~~c)
  each_bit
  positions
  grind only [→ Bit.lt]

prove and_low_zeros, and_low_ones by clear h; bitwise

prove or_disjoint by
  have apart (i) := zero_bits h.1.1 i
  clear h
  bitwise

prove or_constant by clear h; bitwise
prove xor_self, xor_twice, xor_constants, xor_choice, xor_other_choice, not_not by bitwise
prove xor_ones by subst h; bitwise

end Proofs.Rewrites
