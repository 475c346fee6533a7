import Term.Meaning

/-!
The language of the integer lemmas, and its meaning. A lemma speaks of one operation on words, in
terms of integers that do not wrap.
-/
namespace Term.Integers
open Evm

inductive Input | a | b | c

/-- What the encoder may have learnt, from ranges or from the shape of a term. -/
inductive Known
  | always | never
  | both (left right : Known)
  /-- That it has not learnt `other`. This says nothing of the words. -/
  | unless (other : Known)
  /-- The sum, difference, product or wide quotient does not wrap. -/
  | fits
  | sumWraps
  | positive (input : Input) | boolean (input : Input) | nonNegative (input : Input)
  /-- Whether the parts of a concatenation are within their fields. -/
  | highFits | lowFits
  /-- The operand is itself `op`, applied to its first and second part. -/
  | made (input : Input) (op : Op)
  | secondIs (input other : Input)
  | divisorPositive

mutual
inductive Number
  | zero | twoTo (power : Nat) | ones
  | input (input : Input) | first (input : Input) | second (input : Input)
  /-- The value of the operation. -/
  | result
  /-- `a &&& b`, of which the solver knows only what the lemmas say. -/
  | common
  /-- `2 ^ b`, or zero from 256 up. -/
  | shiftFactor
  /-- `2 ^ c` and `2 ^ (256 - c)`, for a constant `c`. -/
  | lowSpan | highSpan
  /-- The operands of whichever division `divisionFacts` is stated for. -/
  | dividend | divisor
  | add (x y : Number) | sub (x y : Number) | mul (x y : Number)
  /-- To the solver these are fresh numbers, with `divisionFacts`. `sure` rules out `y = 0`. -/
  | quotient (x y : Number) (sure : Known) | remainder (x y : Number) (sure : Known)
  | ite (test : Claim) (x y : Number)
  /-- Chosen by the encoder, so the solver sees one side alone. -/
  | known (fact : Known) (x y : Number)

inductive Claim
  | isSet (input : Input)
  | eq (x y : Number) | le (x y : Number) | lt (x y : Number)
  | both (p q : Claim) | either (p q : Claim) | implies (p q : Claim)
  | same (p q : Claim) | differ (p q : Claim)
  | ite (test p q : Claim)
  | known (fact : Known) (p q : Claim)
end

/-- An operation on particular words, and which facts about them the encoder has learnt. -/
structure Setting where
  op : Op
  (word first second : Input → Word)
  (dividend divisor : Nat)
  knows : Known → Bool

namespace Setting
variable (s : Setting)

def result : Word := s.op.apply (s.word .a) (s.word .b) (s.word .c)
def lowWidth : Nat := min (s.word .c).toNat 256

def Fits : Prop :=
  let (a, b, c) := ((s.word .a).toNat, (s.word .b).toNat, (s.word .c).toNat)
  match s.op with
  | .add => a + b < 2 ^ 256
  | .sub => b ≤ a
  | .mul => a * b < 2 ^ 256
  | .mulDiv => a * b / c < 2 ^ 256
  | _ => True

def Holds : Known → Prop
  | .always | .unless _ => True
  | .never => False
  | .both left right => Holds left ∧ Holds right
  | .fits => s.Fits
  | .sumWraps => 2 ^ 256 ≤ (s.word .a).toNat + (s.word .b).toNat
  | .positive input => 0 < (s.word input).toNat
  | .boolean input => (s.word input).toNat ≤ 1
  | .nonNegative input => (s.word input).toNat < 2 ^ 255
  | .highFits => (s.word .a).toNat < 2 ^ (256 - s.lowWidth)
  | .lowFits => (s.word .b).toNat < 2 ^ s.lowWidth
  | .made input op => s.word input = op.apply (s.first input) (s.second input) 0
  | .secondIs input other => s.second input = s.word other
  | .divisorPositive => 0 < s.divisor

/-- All that the encoder has learnt is true. -/
def Truthful : Prop := ∀ fact, s.knows fact → s.Holds fact

end Setting

open Classical in
mutual
noncomputable def Number.eval (s : Setting) : Number → Int
  | .zero => 0
  | .twoTo power => (2 ^ power : Nat)
  | .ones => (2 ^ 256 - 1 : Nat)
  | .input input => (s.word input).toNat
  | .first input => (s.first input).toNat
  | .second input => (s.second input).toNat
  | .result => s.result.toNat
  | .common => (s.word .a &&& s.word .b).toNat
  | .shiftFactor => (if (s.word .b).toNat < 256 then 2 ^ (s.word .b).toNat else 0 : Nat)
  | .lowSpan => (2 ^ s.lowWidth : Nat)
  | .highSpan => (2 ^ (256 - s.lowWidth) : Nat)
  | .dividend => s.dividend
  | .divisor => s.divisor
  | .add x y => x.eval s + y.eval s
  | .sub x y => x.eval s - y.eval s
  | .mul x y => x.eval s * y.eval s
  | .quotient x y _ => x.eval s / y.eval s
  | .remainder x y _ => if y.eval s = 0 then 0 else x.eval s % y.eval s
  | .ite test x y => if test.eval s then x.eval s else y.eval s
  | .known fact x y => if s.knows fact then x.eval s else y.eval s

noncomputable def Claim.eval (s : Setting) : Claim → Prop
  | .isSet input => 0 < (s.word input).toNat
  | .eq x y => x.eval s = y.eval s
  | .le x y => x.eval s ≤ y.eval s
  | .lt x y => x.eval s < y.eval s
  | .both p q => p.eval s ∧ q.eval s
  | .either p q => p.eval s ∨ q.eval s
  | .implies p q => p.eval s → q.eval s
  | .same p q => p.eval s ↔ q.eval s
  | .differ p q => ¬(p.eval s ↔ q.eval s)
  | .ite test p q => if test.eval s then p.eval s else q.eval s
  | .known fact p q => if s.knows fact then p.eval s else q.eval s
end

mutual
/-- `divisionFacts` may be stated for each division that the solver sees, on either side of an
`ite`: its operands are not negative, and its divisor is positive where that is said to be sure. -/
def Number.Safe (s : Setting) : Number → Prop
  | .add x y | .sub x y | .mul x y => x.Safe s ∧ y.Safe s
  | .quotient x y sure | .remainder x y sure =>
    x.Safe s ∧ y.Safe s ∧ 0 ≤ x.eval s ∧ 0 ≤ y.eval s ∧ (s.knows sure → 0 < y.eval s)
  | .ite test x y => test.Safe s ∧ x.Safe s ∧ y.Safe s
  | .known fact x y => if s.knows fact then x.Safe s else y.Safe s
  | .zero | .twoTo _ | .ones | .input _ | .first _ | .second _ | .result | .common | .shiftFactor
  | .lowSpan | .highSpan | .dividend | .divisor => True

def Claim.Safe (s : Setting) : Claim → Prop
  | .isSet _ => True
  | .eq x y | .le x y | .lt x y => x.Safe s ∧ y.Safe s
  | .both p q | .either p q | .implies p q | .same p q | .differ p q => p.Safe s ∧ q.Safe s
  | .ite test p q => test.Safe s ∧ p.Safe s ∧ q.Safe s
  | .known fact p q => if s.knows fact then p.Safe s else q.Safe s
end

/-- The solver may take `number` for `value`. -/
def Number.Is (number : Number) (s : Setting) (value : Nat) : Prop :=
  number.Safe s ∧ number.eval s = value

/-- The solver may take `claim` for the Boolean `value`. -/
def Claim.Is (claim : Claim) (s : Setting) (value : Word) : Prop :=
  claim.Safe s ∧ value.toNat ≤ 1 ∧ (claim.eval s ↔ 0 < value.toNat)

/-- The solver may be told `claim`. -/
def Claim.IsTrue (claim : Claim) (s : Setting) : Prop := claim.Safe s ∧ claim.eval s

instance : Add Number := ⟨.add⟩
instance : Sub Number := ⟨.sub⟩
instance : Mul Number := ⟨.mul⟩

end Term.Integers
