import Proofs.Integers.Words
import Term.Integers

/-! What each piece of an integer lemma is, given what its parts are. -/
namespace Term.Integers
open Evm Proofs.Integers

variable {s : Setting} {x y : Number} {m n : Nat} {fact : Known}

@[simp] theorem Number.add_def : x + y = .add x y := rfl
@[simp] theorem Number.sub_def : x - y = .sub x y := rfl
@[simp] theorem Number.mul_def : x * y = .mul x y := rfl

/-- Unfolds the meaning of a lemma, with the given definitions and hypotheses. -/
macro "meaning" "[" given:Lean.Parser.Tactic.simpLemma,* "]" : tactic =>
  `(tactic| set_option linter.unusedSimpArgs false in
    simp only [Number.Is, Claim.Is, Claim.IsTrue, Number.Safe, Claim.Safe, Number.eval, Claim.eval,
      Number.add_def, Number.sub_def, Number.mul_def, isNegative, and_self, true_and, and_true,
      ite_self, $given,*])

theorem is_input (input : Input) : (Number.input input).Is s (s.word input).toNat := ⟨trivial, rfl⟩
theorem is_first (input : Input) : (Number.first input).Is s (s.first input).toNat :=
  ⟨trivial, rfl⟩
theorem is_twoTo (power : Nat) : (Number.twoTo power).Is s (2 ^ power) := ⟨trivial, rfl⟩
theorem is_shiftFactor : Number.shiftFactor.Is s (shiftFactor (s.word .b)) := ⟨trivial, rfl⟩

namespace Number.Is

theorem cast (hx : x.Is s m) (same : m = n) : x.Is s n := same ▸ hx

theorem add (hx : x.Is s m) (hy : y.Is s n) : (x + y).Is s (m + n) := by
  meaning [hx.1, hx.2, hy.1, hy.2, Int.natCast_add]

theorem mul (hx : x.Is s m) (hy : y.Is s n) : (x * y).Is s (m * n) := by
  meaning [hx.1, hx.2, hy.1, hy.2, Int.natCast_mul]

theorem sub (hx : x.Is s m) (hy : y.Is s n) (fits : n ≤ m) : (x - y).Is s (m - n) := by
  meaning [hx.1, hx.2, hy.1, hy.2]
  arith

theorem known (hx : s.knows fact → x.Is s n) (hy : y.Is s n) : (Number.known fact x y).Is s n := by
  meaning []
  split
  · exact hx ‹_›
  · exact hy

theorem quotient (hx : x.Is s m) (hy : y.Is s n) (sure : s.knows fact → 0 < n) :
    (Number.quotient x y fact).Is s (m / n) := by
  meaning [hx.1, hx.2, hy.1, hy.2]
  simpa using sure

theorem remainder (hx : x.Is s m) (hy : y.Is s n) (sure : s.knows fact → 0 < n) :
    (Number.remainder x y fact).Is s (rest m n) := by
  meaning [hx.1, hx.2, hy.1, hy.2, rest]
  exact ⟨by simpa using sure, by by_cases n = 0 <;> simp [*]⟩

theorem modulo (hx : x.Is s m) (hy : y.Is s (2 ^ n)) :
    (Number.remainder x y .always).Is s (m % 2 ^ n) :=
  (hx.remainder hy fun _ => Nat.two_pow_pos n).cast (if_neg (Nat.ne_of_gt (Nat.two_pow_pos n)))

theorem below (hx : x.Is s m) (hy : y.Is s (2 ^ n)) (less : s.knows fact → m < 2 ^ n) :
    (below y fact x).Is s (m % 2 ^ n) :=
  known (fun knows => hx.cast (Nat.mod_eq_of_lt (less knows)).symm) (hx.modulo hy)

theorem wrap (hx : x.Is s m) : (wrap x).Is s (m % 2 ^ 256) := by
  meaning [Integers.wrap, hx.1, hx.2]
  arith

theorem difference {u v : Word} (hx : x.Is s u.toNat) (hy : y.Is s v.toNat) :
    (difference x y).Is s (u - v).toNat := by
  meaning [Integers.difference, hx.1, hx.2, hy.1, hy.2, BitVec.toNat_sub]
  arith

theorem magnitude {u : Word} (hx : x.Is s u.toNat) : (magnitude x).Is s (size u) := by
  meaning [Integers.magnitude, hx.1, hx.2, size]
  arith

theorem negateIf {test : Claim} {negative : Bool} (hx : x.Is s m) (small : m ≤ 2 ^ 255)
    (safe : test.Safe s) (means : test.eval s ↔ negative) :
    (negateIf test x).Is s (BitVec.ofInt 256 (withSign negative m)).toNat := by
  meaning [Integers.negateIf, hx.1, hx.2, safe, means, BitVec.toNat_ofInt, withSign]
  cases negative <;> simp only [Bool.false_eq_true, false_and, true_and, reduceIte] <;> arith

theorem signedQuotient {u v : Word} (truthful : s.Truthful) (hx : x.Is s u.toNat)
    (hy : y.Is s v.toNat) : (signedQuotient x y).Is s (Word.sdiv u v).toNat := by
  rw [sdiv_eq]
  refine (hx.magnitude.quotient hy.magnitude (truthful .never · |>.elim)).negateIf
    (Nat.le_trans (Nat.div_le_self ..) (size_le u)) (by meaning [hx.1, hy.1]) ?_
  meaning [hx.2, hy.2, Int.ofNat_le, bne_iff_ne, ne_eq, decide_eq_decide]

theorem signedRemainder {u v : Word} (truthful : s.Truthful) (hx : x.Is s u.toNat)
    (hy : y.Is s v.toNat) : (signedRemainder x y).Is s (Word.smod u v).toNat := by
  rw [smod_eq]
  refine (hx.magnitude.remainder hy.magnitude (truthful .never · |>.elim)).negateIf
    (Nat.le_trans (rest_le_left ..) (size_le u)) (by meaning [hx.1]) ?_
  meaning [hx.2, Int.ofNat_le, decide_eq_true_eq]

theorem shiftedRight (truthful : s.Truthful) (hx : x.Is s m) :
    (shiftedRight x).Is s (m / Proofs.Integers.shiftFactor (s.word .b)) :=
  hx.quotient is_shiftFactor (truthful .never · |>.elim)

end Number.Is

theorem Claim.is_ofBool {claim : Claim} {value : Bool} (safe : claim.Safe s)
    (means : claim.eval s ↔ value) : claim.Is s (Word.ofBool value) := by
  cases value <;> simpa [Claim.Is, safe, Word.ofBool] using means

theorem is_lowBitIf (truthful : s.Truthful) {flag : Input} (knows : s.knows (.boolean flag))
    (other : Input) : (lowBitIf flag other).Is s (s.word flag &&& s.word other).toNat := by
  have low := (is_input other).below (is_twoTo 1) (Nat.lt_succ_of_le <| truthful (.boolean other) ·)
  meaning [lowBitIf, low.1, low.2, boolean_and (truthful _ knows)]
  arith

theorem is_commonBits (truthful : s.Truthful) : commonBits.Is s (s.word .a &&& s.word .b).toNat :=
  .known (is_lowBitIf truthful · .b) <|
    .known (fun knows => BitVec.and_comm .. ▸ is_lowBitIf truthful knows .a) ⟨trivial, rfl⟩

end Term.Integers
