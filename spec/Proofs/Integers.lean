import Proofs.Integers.Pieces

/-! Each integer lemma holds for the true value of its operation. -/
namespace Proofs.Integers
open Evm Term Term.Integers

variable {s : Setting}

theorem value_is_result (truthful : s.Truthful) : ∀ x ∈ value s.op, x.Is s s.result.toNat := by
  obtain ⟨ha, hb, hc⟩ : a.Is s _ ∧ b.Is s _ ∧ c.Is s _ := ⟨is_input .a, is_input .b, is_input .c⟩
  have fits : s.knows .fits → s.Fits := truthful .fits
  have common := is_commonBits truthful
  have := or_add_and (s.word .a) (s.word .b)
  have := xor_add_and (s.word .a) (s.word .b)
  unfold Setting.Fits at fits
  unfold Setting.result
  generalize s.op = op at *
  cases op <;> intro x stated <;> cases stated <;> simp only [Op.apply] at fits ⊢
  case add =>
    refine .known (fun knows => ?_) (.known (fun knows => have := fits knows; ?_) ?_)
    · have : 2 ^ 256 ≤ _ := truthful _ knows
      meaning [BitVec.toNat_add]; omega
    all_goals meaning [BitVec.toNat_add]; arith
  case sub =>
    refine .known (fun knows => have := fits knows; ?_) (ha.difference hb)
    meaning [BitVec.toNat_sub]; omega
  case mul =>
    rw [BitVec.toNat_mul]
    have whole := ha.mul hb
    exact .known (fun knows => whole.cast (Nat.mod_eq_of_lt (fits knows)).symm) whole.wrap
  case div => exact (ha.quotient hb (truthful (.positive .b))).cast BitVec.toNat_udiv.symm
  case mod => exact toNat_umod .. ▸ ha.remainder hb (truthful (.positive .b))
  case sdiv => exact ha.signedQuotient truthful hb
  case smod => exact ha.signedRemainder truthful hb
  case addMod =>
    exact ((ha.add hb).remainder hc (truthful (.positive .c))).cast (toNat_reduced ..).symm
  case mulMod =>
    exact ((ha.mul hb).remainder hc (truthful (.positive .c))).cast (toNat_reduced ..).symm
  case mulHigh =>
    have := Nat.mul_lt_mul'' (s.word .a).isLt (s.word .b).isLt
    refine ((ha.mul hb).quotient (is_twoTo 256) fun _ => by omega).cast ?_
    rw [mulHigh, Word.ofNat, BitVec.toNat_ofNat]; omega
  case mulDiv =>
    have whole := (ha.mul hb).quotient hc (truthful (.positive .c))
    rw [mulDiv, Word.ofNat, BitVec.toNat_ofNat]
    exact .known (fun knows => whole.cast (Nat.mod_eq_of_lt (fits knows)).symm) whole.wrap
  case and => exact common
  case or => meaning [common.1, common.2]; omega
  case xor => meaning [common.1, common.2]; omega
  case not => meaning [BitVec.toNat_not]; omega
  case shl => exact toNat_shl .. ▸ (ha.mul is_shiftFactor).wrap
  case shr =>
    rw [Word.lshr, BitVec.toNat_ushiftRight, shiftRight_eq_div (s.word .a).isLt]
    exact ha.shiftedRight truthful
  case sar =>
    have plain := ha.shiftedRight truthful
    have ones : Number.ones.Is s (2 ^ 256 - 1) := ⟨trivial, rfl⟩
    have flipped := (ones.sub ha (by omega)).shiftedRight truthful
    have negative := ones.sub flipped (Nat.le_trans (Nat.div_le_self ..) (Nat.sub_le ..))
    refine ⟨⟨⟨trivial, trivial⟩, negative.1, plain.1⟩, ?_⟩
    rw [Number.eval, negative.2, plain.2]
    meaning [toNat_ashr, Int.ofNat_le, apply_ite (Nat.cast : Nat → Int)]
  case ite => meaning [word_eq_zero, apply_ite BitVec.toNat]; grind
  case concat =>
    have low : Number.lowSpan.Is s (2 ^ s.lowWidth) := ⟨trivial, rfl⟩
    have high : Number.highSpan.Is s (2 ^ (256 - s.lowWidth)) := ⟨trivial, rfl⟩
    rw [toNat_concat]
    exact (low.mul (ha.below high (truthful .highFits))).add (hb.below low (truthful .lowFits))

theorem test_is_result (truthful : s.Truthful) :
    ∀ stated ∈ test s.op, s.Holds stated.1 → stated.2.Is s s.result := by
  unfold Setting.result
  generalize s.op = op
  cases op <;> intro x stated <;> cases stated <;> intro holds <;> simp only [Op.apply]
  case and | or | xor =>
    rcases boolean_cases holds.1 with ha | ha <;> rcases boolean_cases holds.2 with hb | hb <;>
      meaning [ha, hb] <;> decide
  case ite =>
    have : (s.word .b).toNat ≤ 1 ∧ (s.word .c).toNat ≤ 1 := holds
    meaning [word_eq_zero, apply_ite BitVec.toNat]; grind
  all_goals refine Claim.is_ofBool (by meaning [signed]) ?_
  case eq =>
    have : s.knows booleans → (s.word .a).toNat ≤ 1 ∧ (s.word .b).toNat ≤ 1 := truthful booleans
    meaning [beq_iff_eq, BitVec.toNat_eq]; grind
  case lt =>
    meaning [decide_eq_true_eq, BitVec.lt_def]
    split
    · have made : s.word .a = mulHigh _ _ := truthful (.made .a .mulHigh) ‹_›
      have := Nat.mul_lt_mul'' (s.first .a).isLt (s.second .a).isLt
      rw [made, mulHigh, Word.ofNat, BitVec.toNat_ofNat]; omega
    · omega
  case slt =>
    meaning [signed, Word.slt, BitVec.slt_iff_toInt_lt, BitVec.toInt_eq_toNat_cond]; arith
  case addOverflows => meaning [Word.addOverflows, decide_eq_true_eq]; omega
  case mulOverflows => meaning [Word.mulOverflows, decide_eq_true_eq]; omega

/-- Each claim is true where what it needs to be known is so. -/
def AllTrue (s : Setting) (claims : List (Known × Claim)) : Prop :=
  ∀ stated ∈ claims, s.Holds stated.1 → stated.2.IsTrue s

theorem AllTrue.nil : AllTrue s [] := nofun

theorem AllTrue.cons {stated : Known × Claim} {claims : List (Known × Claim)}
    (head : s.Holds stated.1 → stated.2.IsTrue s) (tail : AllTrue s claims) :
    AllTrue s (stated :: claims) :=
  List.forall_mem_cons.2 ⟨head, tail⟩

theorem common_facts_hold : AllTrue s commonFacts := by
  have sum := or_add_and (s.word .a) (s.word .b)
  refine .cons ?_ <| .cons ?_ <| .cons ?_ <| .cons ?_ <| .cons ?_ .nil <;> intro _ <;> meaning []
  · have : (s.word .a &&& s.word .b).toNat ≤ (s.word .a).toNat := Nat.and_le_left
    have : (s.word .a &&& s.word .b).toNat ≤ (s.word .b).toNat := Nat.and_le_right
    omega
  · by_cases same : s.word .a = s.word .b
    · simp [same]
    · rw [BitVec.toNat_eq] at same; omega
  · have := and_is_negative (s.word .a) (s.word .b); omega
  · have := or_is_negative (s.word .a) (s.word .b); omega
  · have := xor_is_negative (s.word .a) (s.word .b)
    have := xor_add_and (s.word .a) (s.word .b)
    omega

theorem cancelled_xor_holds {outer inner : Input}
    (result : s.result = s.word outer ^^^ s.word inner)
    (made : s.word inner = s.first inner ^^^ s.second inner) :
    (cancelledXor outer inner).2.IsTrue s := by
  meaning [cancelledXor, result, made, Int.natCast_inj, ← BitVec.toNat_eq]
  constructor <;> intro same <;> rw [same] <;> ext i <;> simp <;> grind

theorem undone_quotient_holds (truthful : s.Truthful) {quotient divisor : Input}
    (result : s.result = s.word quotient * s.word divisor)
    (made : s.Holds (madeBy quotient .sdiv divisor)) :
    (undoneSignedQuotient quotient divisor).2.IsTrue s := by
  have whole : s.word quotient = Word.sdiv _ (s.word divisor) :=
    Eq.trans made.1 (congrArg (Word.sdiv _) made.2)
  have right := (is_first quotient).difference
    ((is_first quotient).signedRemainder truthful (is_input divisor))
  meaning [undoneSignedQuotient, right.1, right.2, result, whole]
  exact fun positive => by rw [sdiv_mul _ _ positive]

theorem unreduced_is_congruent (truthful : s.Truthful) (input : Input) :
    ∃ n, (unreduced input).Is s n ∧ ((s.word .c).toNat ≠ 0 →
      n % (s.word .c).toNat = (s.word input).toNat % (s.word .c).toNat) := by
  by_cases knows : s.knows (madeBy input .mod .c)
  · have made := truthful _ knows
    have reduced : s.word input = Word.umod _ (s.word .c) :=
      Eq.trans made.1 (congrArg (Word.umod _) made.2)
    refine ⟨(s.first input).toNat, by meaning [unreduced, if_pos knows], fun positive => ?_⟩
    rw [reduced, toNat_umod, rest, if_neg positive, Nat.mod_mod]
  · exact ⟨(s.word input).toNat, by meaning [unreduced, if_neg knows], fun _ => rfl⟩

theorem reduction_facts_hold (truthful : s.Truthful) {combine : Number → Number → Number}
    {f : Nat → Nat → Nat}
    (result : s.result.toNat = rest (f (s.word .a).toNat (s.word .b).toNat) (s.word .c).toNat)
    (combines : ∀ {x y m n}, x.Is s m → y.Is s n → (combine x y).Is s (f m n))
    (respects : ∀ m n k, f m n % k = f (m % k) (n % k) % k) :
    AllTrue s (reductionFacts combine) := by
  obtain ⟨m, hm, left⟩ := unreduced_is_congruent truthful .a
  obtain ⟨n, hn, right⟩ := unreduced_is_congruent truthful .b
  have whole := (combines hm hn).remainder (is_input .c) (truthful (.positive .c))
  refine .cons (fun _ => ⟨⟨trivial, whole.1⟩, ?_⟩) .nil
  rw [Claim.eval, whole.2, Number.eval, result, rest, rest]
  split
  · rfl
  · rw [respects m, left ‹_›, right ‹_›, ← respects]

theorem facts_hold (truthful : s.Truthful) : AllTrue s (facts s.op) := by
  have result : s.result = s.op.apply (s.word .a) (s.word .b) (s.word .c) := rfl
  generalize s.op = op at *
  cases op <;> simp only [Op.apply] at result
  case and | or => exact common_facts_hold
  case xor =>
    refine List.forall_mem_append.2 ⟨common_facts_hold, ?_⟩
    exact AllTrue.cons (cancelled_xor_holds result) <|
      .cons (cancelled_xor_holds (result.trans (BitVec.xor_comm ..))) .nil
  case mul =>
    exact .cons (undone_quotient_holds truthful result) <|
      .cons (undone_quotient_holds truthful (result.trans (BitVec.mul_comm ..))) .nil
  case addMod => exact reduction_facts_hold truthful (result ▸ toNat_reduced ..) .add Nat.add_mod
  case mulMod => exact reduction_facts_hold truthful (result ▸ toNat_reduced ..) .mul Nat.mul_mod
  case exp =>
    refine .cons ?_ (.cons ?_ .nil) <;> intro _ <;>
      meaning [result, Word.pow]
    · intro zero
      rw [show (s.word .b).toNat = 0 by omega, powNat_zero]; rfl
    · rintro ⟨positive, small | one⟩
      · rw [powNat_boolean (by omega), if_neg (by omega)]
      · rw [show (s.word .b).toNat = 1 by omega, powNat_one]
  all_goals exact .nil

theorem division_facts_hold (truthful : s.Truthful) : AllTrue s divisionFacts := by
  have sure : s.knows .divisorPositive → 0 < s.divisor := truthful .divisorPositive
  have whole := Nat.div_add_mod' s.dividend s.divisor
  have less := @Nat.mod_lt s.dividend s.divisor
  have : s.divisor = 0 → s.dividend / s.divisor = 0 := fun zero => by rw [zero, Nat.div_zero]
  refine .cons ?_ (.cons ?_ .nil) <;> intro _ <;>
    meaning [← Int.natCast_ediv, ← Int.natCast_emod, ← Int.natCast_mul] <;> grind

end Proofs.Integers
