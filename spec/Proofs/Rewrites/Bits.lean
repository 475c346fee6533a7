import Proofs.Rewrites.Words

/-! From words to their bits. -/
namespace Proofs.Rewrites
open Evm Term

/-- Whether a bit is set. `grind` knows nothing of this, which keeps it quick. -/
def Bit (word : Word) (index : Nat) : Prop := word.getLsbD index = true

variable {a b c : Word} {i : Nat}

theorem Bit.lt (set : Bit a i) : i < 256 := BitVec.lt_of_getLsbD set

theorem eq_iff_bits : a = b ↔ ∀ i, i < 256 → (Bit a i ↔ Bit b i) := by
  simp only [Bit, BitVec.eq_of_getLsbD_eq_iff, Bool.coe_iff_coe]

theorem bit_iff_testBit : Bit a i ↔ a.toNat.testBit i = true := Iff.rfl

@[to_bits] theorem bit_zero : Bit 0#256 i ↔ False := by simp [Bit]
@[to_bits] theorem bit_one : Bit 1#256 i ↔ i = 0 := by simp [Bit]
@[to_bits] theorem bit_and : Bit (a &&& b) i ↔ Bit a i ∧ Bit b i := by simp [Bit]
@[to_bits] theorem bit_or : Bit (a ||| b) i ↔ Bit a i ∨ Bit b i := by simp [Bit]
@[to_bits] theorem bit_xor : Bit (a ^^^ b) i ↔ ¬(Bit a i ↔ Bit b i) := by simp [Bit]
@[to_bits] theorem bit_not : Bit (~~~a) i ↔ i < 256 ∧ ¬Bit a i := by simp [Bit]

@[to_bits] theorem bit_ite {test : Prop} [Decidable test] :
    Bit (if test then a else b) i ↔ test ∧ Bit a i ∨ ¬test ∧ Bit b i := by
  by_cases test <;> simp [*]

@[to_bits] theorem bit_shl :
    Bit (Word.shl a b) i ↔ i < 256 ∧ b.toNat ≤ i ∧ Bit a (i - b.toNat) := by
  simp [Bit, shl_eq, and_assoc]

@[to_bits] theorem bit_lshr : Bit (Word.lshr a b) i ↔ Bit a (b.toNat + i) := by simp [Bit, lshr_eq]

@[to_bits] theorem bit_ashr :
    Bit (Word.ashr a b) i ↔ i < 256 ∧ Bit a (min (b.toNat + i) 255) := by
  simp only [Bit, Word.ashr, BitVec.getLsbD_sshiftRight, BitVec.msb_eq_getLsbD_last]
  split
  · rw [show min (b.toNat + i) 255 = min b.toNat 256 + i by omega]; simp
  · rw [show min (b.toNat + i) 255 = 255 by omega]; simp

@[to_bits] theorem bit_lowMask : Bit (lowMask a) i ↔ i < 256 ∧ i < a.toNat := by
  simp only [bit_iff_testBit, toNat_lowMask, Nat.testBit_two_pow_sub_one, decide_eq_true_eq]
  omega

@[to_bits] theorem bit_slice : Bit (slice a b c) i ↔ i < c.toNat ∧ Bit a (b.toNat + i) := by
  have := @Bit.lt a (b.toNat + i)
  simp only [slice, to_bits]
  grind only

@[to_bits] theorem bit_concat : Bit (concat a b c) i ↔
    i < 256 ∧ (i < c.toNat ∧ Bit b i ∨ c.toNat ≤ i ∧ Bit a (i - c.toNat)) := by
  simp only [concat, to_bits]
  grind only

theorem bit_neg : Bit (-a) i ↔ i < 256 ∧ ¬(Bit a i ↔ ∃ j < i, Bit a j) := by
  have := @Bit.lt a i
  simp only [Bit, BitVec.getLsbD_neg] at *
  by_cases i < 256 <;> by_cases a.getLsbD i = true <;> simp_all

/-- Stated by the index in `a`, where it is easier to use. -/
theorem slice_eq_bits {value : Word} (equal : slice a b c = value) (i : Nat) :
    b.toNat ≤ i → i < b.toNat + c.toNat → (Bit a i ↔ Bit value (i - b.toNat)) := by
  simp only [← equal, bit_slice]
  grind only

theorem zero_bits (zero : a = 0#256) (i : Nat) : ¬Bit a i := zero ▸ bit_zero.1

theorem slice_one_eq_zero : slice a b 1#256 = 0#256 ↔ ¬Bit a b.toNat := by
  simp only [eq_iff_bits, to_bits, BitVec.toNat_ofNat]
  exact ⟨fun all => by simpa using all 0, by grind only⟩

theorem below_width {bound : Word} (below : a ≤ bound) (i : Nat) (set : Bit a i) :
    i < bound.bitLength := Nat.lt_of_not_le fun narrow => by
  simp [bit_iff_testBit, Nat.testBit_lt_two_pow (lt_of_width below narrow)] at set

theorem below_bitLength (a : Word) : ∀ i, Bit a i → i < a.bitLength := below_width (Nat.le_refl _)

theorem top_bit (a : Word) (nonzero : 0 < a.bitLength) : Bit a (a.bitLength - 1) := by
  unfold Word.bitLength at *
  split
  · simp [*] at nonzero
  · exact Nat.testBit_log2 (by bv_omega)

theorem above_zeros (a : Word) (i : Nat) (set : Bit a i) : trailingZeros a ≤ i :=
  Nat.le_of_not_lt fun low => by simp [Bit, BitVec.getLsbD_false_of_lt_ctz low] at set

theorem zeros_lt_iff : trailingZeros a < 256 ↔ a ≠ 0#256 := BitVec.ctz_lt_iff_ne_zero

theorem two_pow_dvd {count : Nat} (clear : ∀ i, Bit a i → count ≤ i) : 2 ^ count ∣ a.toNat :=
  Nat.dvd_of_mod_eq_zero <| Nat.eq_of_testBit_eq fun i => by
    have := clear i
    simp only [Nat.testBit_mod_two_pow, Nat.zero_testBit, bit_iff_testBit] at *
    grind only

theorem lowest_bit (a : Word) (nonzero : trailingZeros a < 256) : Bit a (trailingZeros a) :=
  BitVec.getLsbD_true_ctz_of_ne_zero (zeros_lt_iff.1 nonzero)

theorem must_bits (known : a &&& b = b) (i : Nat) (set : Bit b i) : Bit a i :=
  (bit_and.1 (known.symm ▸ set)).1

theorem may_bits (known : a &&& b = a) (i : Nat) (set : Bit a i) : Bit b i :=
  (bit_and.1 (known.symm ▸ set)).2

theorem bit_neg_zeros : Bit (-a) i ↔ i < 256 ∧ ¬(Bit a i ↔ trailingZeros a < i) := by
  refine bit_neg.trans (and_congr_right fun _ => not_congr (iff_congr .rfl ⟨?_, ?_⟩))
  · exact fun ⟨j, _, set⟩ => by have := above_zeros a j set; omega
  · exact fun low => ⟨_, low, lowest_bit a (by omega)⟩

theorem bit_twos : Bit (a &&& -a) i ↔ i < 256 ∧ i = trailingZeros a := by
  have := above_zeros a i
  have := lowest_bit a
  rw [bit_and, bit_neg_zeros]
  grind only

theorem toNat_of_one_bit {t : Nat} (only : ∀ i, Bit a i ↔ i = t) : a.toNat = 2 ^ t :=
  Nat.eq_of_testBit_eq fun i => by
    rw [Nat.testBit_two_pow, Bool.eq_iff_iff, ← bit_iff_testBit, only, decide_eq_true_eq, eq_comm]

structure PowerOfTwo (a : Word) : Prop where
  length : a.bitLength = trailingZeros a + 1
  small : trailingZeros a < 256
  bits : ∀ i, Bit a i ↔ i = trailingZeros a
  value : a.toNat = 2 ^ trailingZeros a

@[to_words] theorem powerOfTwo_iff :
    count a.bitLength = count (trailingZeros a) + 1#256 ↔ PowerOfTwo a := by
  have := trailingZeros_le a
  have := bitLength_le a
  rw [BitVec.toNat_eq, BitVec.toNat_add, toNat_bitLength, toNat_zeros, BitVec.toNat_ofNat]
  refine ⟨fun equal => ?_, fun power => by have := power.length; omega⟩
  have length : a.bitLength = trailingZeros a + 1 := by omega
  have bits (i) : Bit a i ↔ i = trailingZeros a :=
    ⟨fun set => by have := above_zeros a i set; have := below_bitLength a i set; omega,
      fun same => same ▸ lowest_bit a (by omega)⟩
  exact ⟨length, by omega, bits, toNat_of_one_bit bits⟩

end Proofs.Rewrites
