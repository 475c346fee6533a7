import Term.Meaning

/-! Patterns, and what it is for a rewrite rule to be sound. -/
namespace Term
open Evm

/-- What a hole of a pattern accepts. A position is a constant of at most 256. -/
inductive Kind | any | boolean | constant | position
  deriving DecidableEq, Repr

inductive Hole | x | y | z | u | p | q | r | c | d | e | f | g | j | k | m | n
  deriving DecidableEq, Repr

def Hole.kind : Hole → Kind
  | x | y | z | u => .any
  | p | q | r => .boolean
  | c | d | e => .constant
  | f | g | j | k | m | n => .position

def Kind.Admits : Kind → Word → Prop
  | .any, _ | .constant, _ => True
  | .boolean, value => value ≤ 1
  | .position, value => value ≤ 256

/-- What is known of a term under every model: its range, and the bits that must and may be set. -/
inductive Fact | min | max | must | may
  deriving Repr

def Fact.Admits : Fact → (known value : Word) → Prop
  | .min, known, value => known ≤ value
  | .max, known, value => value ≤ known
  | .must, known, value => value &&& known = known
  | .may, known, value => value &&& known = value

/-- 256 for zero. -/
def trailingZeros (word : Word) : Nat := word.ctz.toNat

/-- The number of unbroken runs of set bits. -/
def runs (word : Word) : Word := (word &&& ~~~(word <<< 1)).cpop

/-- Six Newton steps, as in the 512-bit `mulDiv` of OpenZeppelin, Solady and Uniswap. -/
def inverse (odd : Word) : Word :=
  Nat.repeat (fun guess => guess * (2 - odd * guess)) 6 (odd * 3 ^^^ 2)

/-- Functions that are not operations. `same` matches the term that building its operand gives. -/
inductive Query | bitLength | trailingZeros | runs | same | inverse
  deriving DecidableEq, Repr

def Query.apply : Query → Word → Word
  | .bitLength, word => Word.ofNat word.bitLength
  | .trailingZeros, word => Word.ofNat (Term.trailingZeros word)
  | .runs, word => Term.runs word
  | .same, word => word
  | .inverse, word => Term.inverse word

inductive Pattern
  | literal (number : Nat)
  | hole (hole : Hole)
  | fact (fact : Fact) (hole : Hole)
  | query (query : Query) (a : Pattern)
  | unary (op : Op) (a : Pattern)
  | binary (op : Op) (a b : Pattern)
  | ternary (op : Op) (a b c : Pattern)

/-- The terms in the holes: their values under some model, and what is known of them. -/
structure Filling where
  value : Hole → Word
  known : Fact → Hole → Word
  ofKind : ∀ hole : Hole, hole.kind.Admits (value hole)
  truthful : ∀ (fact : Fact) hole, fact.Admits (known fact hole) (value hole)

def Pattern.eval (filling : Filling) : Pattern → Word
  | .literal number => Word.ofNat number
  | .hole name => filling.value name
  | .fact which name => filling.known which name
  | .query which a => which.apply (a.eval filling)
  | .unary op a => op.apply (a.eval filling) 0 0
  | .binary op a b => op.apply (a.eval filling) (b.eval filling) 0
  | .ternary op a b c => op.apply (a.eval filling) (b.eval filling) (c.eval filling)

structure Rule where
  name : String
  before : Pattern
  after : Pattern
  condition : Pattern

/-- Wherever its condition is not zero, a rule keeps the value of its term. -/
def Rule.Sound (rule : Rule) : Prop :=
  ∀ filling, rule.condition.eval filling ≠ 0 → rule.before.eval filling = rule.after.eval filling

end Term
