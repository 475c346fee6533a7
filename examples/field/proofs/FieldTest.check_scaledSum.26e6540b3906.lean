import Assay

/-! The theorem is as `assay prove --lean` wrote it. The lemma and the proof were added. -/
open Evm

/-- A remainder is less than its modulus, so it fits in a word. -/
theorem remainder_fits (n : Nat) {modulus : Word} (nonzero : modulus ≠ 0) :
    (Word.ofNat (n % modulus.toNat)).toNat = n % modulus.toNat := by
  have positive : 0 < modulus.toNat := BitVec.toNat_pos_of_ne_zero nonzero
  exact Nat.mod_eq_of_lt (Nat.lt_trans (Nat.mod_lt n positive) modulus.isLt)

theorem obligation (modulus factor a b : Word) :
    let t1 : Word := Word.addmod (Word.mulmod a factor modulus) (Word.mulmod b factor modulus) modulus
    modulus ≠ 0 →
    Word.mulmod factor (Word.addmod a b modulus) modulus = t1 := by
  intro t1 h1
  simp only [t1, Word.addmod, Word.mulmod, if_neg h1, remainder_fits _ h1]
  rw [Nat.mul_mod_mod, ← Nat.add_mod, Nat.mul_comm, Nat.add_mul]
