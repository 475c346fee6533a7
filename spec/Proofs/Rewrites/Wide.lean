import Proofs.Rewrites.Bits

/-! Why the 512-bit `mulDiv` of OpenZeppelin, Solady and Uniswap gives the quotient. -/
namespace Proofs.Rewrites
open Evm Term

variable {x y z : Word}

/-- The product modulo `2 ^ 256 - 1` and modulo `2 ^ 256` give its high word. -/
theorem high_word :
    Word.mulmod x y (~~~0#256) - x * y - truth (Word.mulmod x y (~~~0#256) < x * y) =
      mulHigh x y := by
  have bounded := @product_le x y
  have ones : (~~~0#256).toNat = 2 ^ 256 - 1 := by decide
  have folded : (Word.mulmod x y (~~~0#256)).toNat =
      ((mulHigh x y).toNat + (x * y).toNat) % (2 ^ 256 - 1) := by
    rw [toNat_mulmod, ones, if_neg (by decide), toNat_mulHigh, BitVec.toNat_mul]
    omega
  have small : (mulHigh x y).toNat < 2 ^ 256 - 1 := by rw [toNat_mulHigh]; omega
  clear bounded ones
  generalize Word.mulmod x y (~~~0#256) = sum, mulHigh x y = high, x * y = low at *
  by_cases fits : high.toNat + low.toNat < 2 ^ 256 - 1
  · rw [Nat.mod_eq_of_lt fits] at folded
    rw [truth, if_neg (by bv_omega), show sum = high + low by bv_omega]
    grind only
  · rw [Nat.mod_eq_sub_mod (Nat.le_of_not_lt fits), Nat.mod_eq_of_lt (by omega)] at folded
    rw [truth, if_pos (by bv_omega), show sum = high + low + 1#256 by bv_omega]
    grind only

/-- The two words of the product less its remainder. -/
abbrev exactLow (x y z : Word) : Word := x * y - Word.mulmod x y z
noncomputable abbrev exactHigh (x y z : Word) : Word :=
  mulHigh x y - truth (x * y < Word.mulmod x y z)

theorem exact_words (nonzero : z ≠ 0#256) :
    2 ^ 256 * (exactHigh x y z).toNat + (exactLow x y z).toNat =
      z.toNat * (x.toNat * y.toNat / z.toNat) := by
  have positive : z.toNat ≠ 0 := by bv_omega
  have := @product_le x y
  have := Nat.div_add_mod (x.toNat * y.toNat) z.toNat
  have := Nat.mod_lt (x.toNat * y.toNat) (Nat.pos_of_ne_zero positive)
  simp only [BitVec.toNat_sub, BitVec.lt_def, toNat_truth, toNat_mulHigh, toNat_mulmod,
    if_neg positive, BitVec.toNat_mul]
  split <;> omega

/-- A word with the bits of the exact product from `shift` up is a multiple of the quotient. -/
theorem shifted_exact {shifted : Word} {shift : Nat} (nonzero : z ≠ 0#256)
    (divides : shift ≤ trailingZeros z)
    (bits : ∀ i, i < 256 → (Bit shifted i ↔
      if i + shift < 256 then Bit (exactLow x y z) (i + shift)
      else Bit (exactHigh x y z) (i + shift - 256))) :
    shifted = (z >>> shift) * mulDiv x y z := by
  have whole : 2 ^ shift ∣ z.toNat :=
    two_pow_dvd fun i set => Nat.le_trans divides (above_zeros z i set)
  have value : ((z >>> shift) * mulDiv x y z).toNat =
      (2 ^ 256 * (exactHigh x y z).toNat + (exactLow x y z).toNat) / 2 ^ shift % 2 ^ 256 := by
    rw [exact_words nonzero, BitVec.toNat_mul, mulDiv, Word.ofNat, BitVec.toNat_ofNat,
      Nat.mul_mod_mod, BitVec.toNat_ushiftRight, Nat.shiftRight_eq_div_pow, Nat.mul_comm z.toNat,
      Nat.mul_div_assoc _ whole, Nat.mul_comm]
  refine eq_iff_bits.2 fun i small => (bits i small).trans ?_
  simp only [bit_iff_testBit, value, Nat.testBit_mod_two_pow, Nat.testBit_div_two_pow,
    Nat.testBit_two_pow_mul_add _ (exactLow x y z).isLt, small, decide_true, Bool.true_and]
  split <;> rfl

theorem cancel_inverse {odd quotient inverse : Word} (inverts : odd * inverse = 1#256) :
    odd * quotient * inverse = quotient := by
  rw [BitVec.mul_comm odd, BitVec.mul_assoc, inverts, BitVec.mul_one]

/-- The first guess is right in four bits. -/
theorem first_guess {odd : Word} (isOdd : Bit odd 0) :
    ∃ rest, odd * (odd * 3 ^^^ 2) = 1 + 16 * rest := by
  have small : ∀ a : BitVec 4, a.getLsbD 0 = true → a * (a * 3#4 ^^^ 2#4) = 1#4 := by decide
  have low : (odd * (odd * 3 ^^^ 2)).setWidth 4 = 1#4 := by
    simpa [BitVec.setWidth_mul] using small (odd.setWidth 4) (by simpa [Bit] using isOdd)
  generalize odd * (odd * 3 ^^^ 2) = product at low
  exact ⟨product >>> 4, by bv_omega⟩

/-- Each Newton step doubles the number of bits that are right. -/
theorem mul_inverse {odd : Word} (isOdd : Bit odd 0) : odd * inverse odd = 1#256 := by
  have steps (count : Nat) : ∃ rest,
      odd * Nat.repeat (fun guess => guess * (2 - odd * guess)) count (odd * 3 ^^^ 2) =
        1 + Nat.repeat (fun power : Word => power * power) count 16 * rest := by
    induction count with
    | zero => exact first_guess isOdd
    | succ count earlier =>
      obtain ⟨rest, equal⟩ := earlier
      refine ⟨-(rest * rest), ?_⟩
      rw [Nat.repeat, Nat.repeat, ← BitVec.mul_assoc, equal]
      grind only
  obtain ⟨rest, equal⟩ := steps 6
  rw [inverse, equal, show Nat.repeat (fun power : Word => power * power) 6 16 = 0#256 by decide]
  simp

theorem udiv_twos {a : Word} (nonzero : z ≠ 0#256) :
    Word.udiv a (z &&& -z) = a >>> trailingZeros z := by
  have := zeros_lt_iff.2 nonzero
  rw [BitVec.toNat_eq, toNat_udiv, BitVec.toNat_ushiftRight, Nat.shiftRight_eq_div_pow,
    toNat_of_one_bit (a := z &&& -z) (t := trailingZeros z) fun i => by rw [bit_twos]; omega]

/-- The libraries' way to `2 ^ 256 / twos`. -/
theorem mul_flipped_twos {a : Word} (nonzero : z ≠ 0#256) :
    a * (Word.udiv (-(z &&& -z)) (z &&& -z) + 1#256) = a <<< (256 - trailingZeros z) := by
  have small := zeros_lt_iff.2 nonzero
  have twos := toNat_of_one_bit (a := z &&& -z) (t := trailingZeros z) fun i => by
    rw [bit_twos]; omega
  have positive := Nat.two_pow_pos (trailingZeros z)
  have below : 2 ^ trailingZeros z < 2 ^ 256 := Nat.pow_lt_pow_right (by decide) small
  rw [BitVec.toNat_eq, BitVec.toNat_mul, BitVec.toNat_add, toNat_udiv, BitVec.toNat_neg, twos,
    Nat.mod_eq_of_lt (a := 2 ^ 256 - _) (by omega), toNat_literal (by decide),
    ← Nat.div_eq_sub_div positive (Nat.le_of_lt below), Nat.pow_div (by omega) (by decide),
    Nat.mul_mod_mod, BitVec.toNat_shiftLeft, Nat.shiftLeft_eq]

theorem wide_quotient (nonzero : z ≠ 0#256) :
    (Word.udiv (exactLow x y z) (z &&& -z) |||
        exactHigh x y z * (Word.udiv (-(z &&& -z)) (z &&& -z) + 1#256)) *
      inverse (Word.udiv z (z &&& -z)) = mulDiv x y z := by
  have small := zeros_lt_iff.2 nonzero
  rw [mul_flipped_twos nonzero, udiv_twos nonzero, udiv_twos nonzero,
    shifted_exact (x := x) (y := y) (shifted := _ ||| _) nonzero (Nat.le_refl _)]
  · exact cancel_inverse (mul_inverse (by simpa [Bit] using lowest_bit z small))
  · generalize exactLow x y z = low, exactHigh x y z = high
    intro i within
    have := @Bit.lt low (trailingZeros z + i)
    simp only [Bit, BitVec.getLsbD_or, BitVec.getLsbD_ushiftRight, BitVec.getLsbD_shiftLeft] at *
    grind only

end Proofs.Rewrites
