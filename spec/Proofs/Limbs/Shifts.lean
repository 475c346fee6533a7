import Ir.Limbs

/-! Shifts on limbs are those of `BitVec 256`: by bits, then by one limb, then by two. -/
namespace Proofs
open Ir

theorem bit_toWord (a : Limbs) (i : Nat) : a.toWord.getLsbD i =
    if i < 64 then a.l0.getLsbD i
    else if i < 128 then a.l1.getLsbD (i - 64)
    else if i < 192 then a.l2.getLsbD (i - 128)
    else a.l3.getLsbD (i - 192) := by
  show (a.l3 ++ a.l2 ++ a.l1 ++ a.l0).getLsbD i = _
  simp only [BitVec.getLsbD_append, Nat.sub_sub]
  grind

theorem bit_funnelLeft (high low count : Limb) (small : count.toNat < 64) {i : Nat}
    (inside : i < 64) : (funnelLeft high low count).getLsbD i =
      if i < count.toNat then low.getLsbD (64 - count.toNat + i)
      else high.getLsbD (i - count.toNat) := by
  simp only [funnelLeft, BitVec.getLsbD_or, BitVec.getLsbD_shiftLeft, BitVec.getLsbD_ushiftRight]
  split
  · simp [*]
  · simp [*, BitVec.getLsbD_of_ge low (64 - count.toNat + i) (by omega)]

theorem bit_funnelRight (high low count : Limb) {i : Nat} (inside : i < 64) :
    (funnelRight high low count).getLsbD i =
      if i < 64 - count.toNat then low.getLsbD (count.toNat + i)
      else high.getLsbD (i - (64 - count.toNat)) := by
  simp only [funnelRight, BitVec.getLsbD_or, BitVec.getLsbD_shiftLeft, BitVec.getLsbD_ushiftRight]
  split
  · simp [*]
  · simp [*, BitVec.getLsbD_of_ge low (count.toNat + i) (by omega)]

/-- Compares two words bit by bit, one limb of the left side at a time. -/
macro "by_bits" : tactic => `(tactic| (
  apply BitVec.eq_of_getLsbD_eq
  intro i inside
  have place : i < 64 ∨ (64 ≤ i ∧ i < 128) ∨ (128 ≤ i ∧ i < 192) ∨ 192 ≤ i := by omega
  simp only [bit_toWord, BitVec.getLsbD_shiftLeft, BitVec.getLsbD_ushiftRight]
  rcases place with _ | _ | _ | _ <;>
    simp (disch := omega) only [if_pos, if_neg, bit_funnelLeft, bit_funnelRight,
      BitVec.getLsbD_shiftLeft, BitVec.getLsbD_ushiftRight, BitVec.ofNat_eq_ofNat,
      BitVec.getLsbD_zero] <;>
    (repeat' split) <;>
    (try simp (disch := omega) only [decide_eq_true, decide_eq_false, Bool.not_true, Bool.not_false,
      Bool.true_and, Bool.and_true, Bool.false_and, Bool.and_false, BitVec.getLsbD_of_ge]) <;>
    first | omega | exact congrArg (BitVec.getLsbD _) (by omega) | grind))

theorem left_bits (a : Limbs) (bits : Limb) (small : bits.toNat < 64) :
    Limbs.toWord ⟨a.l0 <<< bits.toNat, funnelLeft a.l1 a.l0 bits, funnelLeft a.l2 a.l1 bits,
      funnelLeft a.l3 a.l2 bits⟩ = a.toWord <<< bits.toNat := by by_bits

theorem right_bits (a : Limbs) (bits : Limb) (small : bits.toNat < 64) :
    Limbs.toWord ⟨funnelRight a.l1 a.l0 bits, funnelRight a.l2 a.l1 bits,
      funnelRight a.l3 a.l2 bits, a.l3 >>> bits.toNat⟩ = a.toWord >>> bits.toNat := by by_bits

theorem left_limb (l0 l1 l2 l3 : Limb) :
    Limbs.toWord ⟨0, l0, l1, l2⟩ = Limbs.toWord ⟨l0, l1, l2, l3⟩ <<< 64 := by by_bits

theorem right_limb (l0 l1 l2 l3 : Limb) :
    Limbs.toWord ⟨l1, l2, l3, 0⟩ = Limbs.toWord ⟨l0, l1, l2, l3⟩ >>> 64 := by by_bits

theorem count_parts (count : Limb) (small : count.toNat < 256) :
    count.toNat = (count % 64).toNat + (bif (count &&& 64) != 0 then 64 else 0) +
      (bif (count &&& 128) != 0 then 64 + 64 else 0) := by
  have all : ∀ n < 256, n = (BitVec.ofNat 64 n % 64).toNat +
      (bif (BitVec.ofNat 64 n &&& 64) != 0 then 64 else 0) +
      (bif (BitVec.ofNat 64 n &&& 128) != 0 then 64 + 64 else 0) := by decide +kernel
  simpa only [BitVec.ofNat_toNat, BitVec.setWidth_eq] using all count.toNat small

theorem bits_small (count : Limb) : (count % 64).toNat < 64 := by
  rw [BitVec.toNat_umod]
  exact Nat.mod_lt _ (by decide)

theorem limbs_shiftLeft (a : Limbs) (count : Limb) (small : count.toNat < 256) :
    (a.shiftLeft count).toWord = a.toWord <<< count.toNat := by
  rw [count_parts count small]
  simp only [Limbs.shiftLeft, BitVec.shiftLeft_eq']
  cases (count &&& 64) != 0 <;> cases (count &&& 128) != 0 <;>
    simp only [cond_true, cond_false, BitVec.shiftLeft_add, BitVec.shiftLeft_zero,
      ← left_bits a _ (bits_small count), ← left_limb]

theorem limbs_shiftRight (a : Limbs) (count : Limb) (small : count.toNat < 256) :
    (a.shiftRight count).toWord = a.toWord >>> count.toNat := by
  rw [count_parts count small]
  simp only [Limbs.shiftRight, BitVec.ushiftRight_eq']
  cases (count &&& 64) != 0 <;> cases (count &&& 128) != 0 <;>
    simp only [cond_true, cond_false, BitVec.shiftRight_add, BitVec.ushiftRight_zero,
      ← right_bits a _ (bits_small count), ← right_limb]

end Proofs
