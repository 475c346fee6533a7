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
