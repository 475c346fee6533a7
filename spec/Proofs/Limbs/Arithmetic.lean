import Ir.Limbs

/-! Addition, subtraction, comparison and multiplication on limbs are those of `BitVec 256`. -/
namespace Proofs
open Ir

theorem toNat_append_limb {width : Nat} (high : BitVec width) (low : Limb) :
    (high ++ low).toNat = high.toNat * 2 ^ 64 + low.toNat := by
  rw [BitVec.toNat_append, ← Nat.shiftLeft_add_eq_or_of_lt low.isLt, Nat.shiftLeft_eq]

theorem toNat_toWord (a : Limbs) : a.toWord.toNat =
    a.l0.toNat + 2 ^ 64 * a.l1.toNat + 2 ^ 128 * a.l2.toNat + 2 ^ 192 * a.l3.toNat := by
  have joined : (a.l3 ++ a.l2 ++ a.l1 ++ a.l0).toNat = a.toWord.toNat := rfl
  simp only [toNat_append_limb] at joined
  omega

theorem ofNat_parts {wide : Nat} (small : wide < 2 ^ 128) :
    (Carried.ofNat wide).value.toNat + 2 ^ 64 * (Carried.ofNat wide).carry.toNat = wide := by
  simp only [Carried.ofNat, BitVec.toNat_ofNat]
  omega

theorem addWithCarry_parts (a b carry : Limb) :
    (addWithCarry a b carry).value.toNat + 2 ^ 64 * (addWithCarry a b carry).carry.toNat =
      a.toNat + b.toNat + carry.toNat :=
  ofNat_parts (by omega)

theorem multiplyAdd_parts (a b c d : Limb) :
    (multiplyAdd a b c d).value.toNat + 2 ^ 64 * (multiplyAdd a b c d).carry.toNat =
      a.toNat * b.toNat + c.toNat + d.toNat := by
  have : a.toNat * b.toNat ≤ (2 ^ 64 - 1) * (2 ^ 64 - 1) := Nat.mul_le_mul (by omega) (by omega)
  exact ofNat_parts (by omega)

theorem subWithBorrow_parts (a b borrow : Limb) (small : borrow.toNat ≤ 1) :
    (subWithBorrow a b borrow).carry.toNat ≤ 1 ∧
    (subWithBorrow a b borrow).value.toNat + b.toNat + borrow.toNat =
      a.toNat + 2 ^ 64 * (subWithBorrow a b borrow).carry.toNat := by
  simp only [subWithBorrow]
  split <;> bv_omega

theorem toNat_zero : (0 : Limb).toNat = 0 := rfl

theorem limbs_add (a b : Limbs) : (a.add b).toWord = a.toWord + b.toWord := by
  apply BitVec.eq_of_toNat_eq
  unfold Limbs.add
  extract_lets s0 s1 s2 s3
  have h0 : s0.value.toNat + 2 ^ 64 * s0.carry.toNat = _ := addWithCarry_parts ..
  have h1 : s1.value.toNat + 2 ^ 64 * s1.carry.toNat = _ := addWithCarry_parts ..
  have h2 : s2.value.toNat + 2 ^ 64 * s2.carry.toNat = _ := addWithCarry_parts ..
  have h3 : s3.value.toNat + 2 ^ 64 * s3.carry.toNat = _ := addWithCarry_parts ..
  clear_value s3 s2 s1 s0
  simp only [BitVec.toNat_add, toNat_toWord, toNat_zero] at *
  omega

/-- The whole chain of borrows, which `sub` and `less` share. -/
theorem sub_parts (a b : Limbs) : ∃ borrow : Limb, a.less b = (borrow != 0) ∧ borrow.toNat ≤ 1 ∧
    (a.sub b).toWord.toNat + b.toWord.toNat = a.toWord.toNat + 2 ^ 256 * borrow.toNat := by
  refine ⟨_, rfl, ?_⟩
  have h0 := subWithBorrow_parts a.l0 b.l0 0 (by decide)
  have h1 := subWithBorrow_parts a.l1 b.l1 _ h0.1
  have h2 := subWithBorrow_parts a.l2 b.l2 _ h1.1
  have h3 := subWithBorrow_parts a.l3 b.l3 _ h2.1
  simp only [Limbs.sub, toNat_toWord, toNat_zero] at *
  omega

theorem limbs_sub (a b : Limbs) : (a.sub b).toWord = a.toWord - b.toWord := by
  obtain ⟨borrow, _, _, _⟩ := sub_parts a b
  bv_omega

theorem limbs_less (a b : Limbs) : a.less b = decide (a.toWord < b.toWord) := by
  obtain ⟨borrow, isLess, _, _⟩ := sub_parts a b
  rw [isLess, Bool.eq_iff_iff, bne_iff_ne, decide_eq_true_iff]
  bv_omega

theorem limbs_equal (a b : Limbs) : a.equal b = (a.toWord == b.toWord) := by
  rw [Bool.eq_iff_iff]
  simp only [Limbs.equal, beq_iff_eq, BitVec.ofNat_eq_ofNat, BitVec.or_eq_zero_iff,
    BitVec.xor_eq_zero_iff]
  simp only [← BitVec.toNat_inj, toNat_toWord]
  omega

/-- The products that fall wholly above 256 bits can be left out. -/
theorem schoolbook (a0 a1 a2 a3 b0 b1 b2 b3 : Nat) :
    (a0 + 2 ^ 64 * a1 + 2 ^ 128 * a2 + 2 ^ 192 * a3) *
        (b0 + 2 ^ 64 * b1 + 2 ^ 128 * b2 + 2 ^ 192 * b3) % 2 ^ 256 =
      (a0 * b0 + 2 ^ 64 * (a1 * b0 + a0 * b1) + 2 ^ 128 * (a2 * b0 + a1 * b1 + a0 * b2) +
        2 ^ 192 * (a3 * b0 + a2 * b1 + a1 * b2 + a0 * b3)) % 2 ^ 256 := by
  conv => rhs; rw [← Nat.add_mul_mod_self_left _ _
    (a3 * b1 + a2 * b2 + a1 * b3 + 2 ^ 64 * (a3 * b2 + a2 * b3) + 2 ^ 128 * (a3 * b3))]
  refine congrArg (· % 2 ^ 256) ?_
  grind

theorem limbs_multiply (a b : Limbs) : (a.multiply b).toWord = a.toWord * b.toWord := by
  apply BitVec.eq_of_toNat_eq
  unfold Limbs.multiply
  extract_lets p00 p01 p02 p11 p12 p22 top
  have h00 : p00.value.toNat + 2 ^ 64 * p00.carry.toNat = _ := multiplyAdd_parts ..
  have h01 : p01.value.toNat + 2 ^ 64 * p01.carry.toNat = _ := multiplyAdd_parts ..
  have h02 : p02.value.toNat + 2 ^ 64 * p02.carry.toNat = _ := multiplyAdd_parts ..
  have h11 : p11.value.toNat + 2 ^ 64 * p11.carry.toNat = _ := multiplyAdd_parts ..
  have h12 : p12.value.toNat + 2 ^ 64 * p12.carry.toNat = _ := multiplyAdd_parts ..
  have h22 : p22.value.toNat + 2 ^ 64 * p22.carry.toNat = _ := multiplyAdd_parts ..
  clear_value p22 p12 p11 p02 p01 p00
  rw [BitVec.toNat_mul, toNat_toWord a, toNat_toWord b, schoolbook]
  simp only [top, toNat_toWord, BitVec.toNat_add, BitVec.toNat_mul, toNat_zero, Nat.mod_add_mod,
    Nat.add_mod_mod] at *
  omega

end Proofs
