import Lean.Meta.Tactic.Cases
import Lean.Elab.Tactic.ElabTerm
import Proofs.Rewrites.Bits

/-!
`prove NAMES by TACTICS` proves rules sound. The tactics see an equation between words, in which

* a hole is a word of the same name, and a Boolean hole `p` is `truth p`;
* `max(x)` is `x_max`, which comes with `x_max_ok : x ≤ x_max`, and so for the other facts;
* a position `k` comes with `k_ok : k ≤ 256#256`;
* the condition is the hypothesis `h`.
-/
namespace Proofs.Rewrites
open Lean Meta Elab Tactic Evm

/-- Unfolds the notation, down to constructors. -/
partial def expose (term : Expr) : MetaM Expr := do
  let type ← inferType term
  unless type.isConstOf ``Term.Pattern || type.isConstOf ``Term.Rule do return term
  (← whnf term).withApp fun head operands => return mkAppN head (← operands.mapM expose)

/-- The distinct applications of `function` to `arity` arguments. -/
def applications (function : Name) (arity : Nat) (term : Expr) : MetaM (Array Expr) := do
  let found ← IO.mkRef #[]
  term.forEach fun part => do
    if part.isAppOfArity function arity && !part.hasLooseBVars then
      found.modify fun all => if all.contains part then all else all.push part
  found.get

def identOf (name : String) : Ident := mkIdent (.mkSimple name)

elab "open_rule" : tactic => do
  let rule ← expose (← getMainTarget).appArg!
  liftMetaTactic1 (·.replaceTargetDefEq (.app (mkConst ``Term.Rule.Sound) rule))
  evalTactic (← `(tactic| (
    intro filling
    dsimp only [Term.Pattern.eval]
    try simp only [apply_lt, apply_eq, apply_choice, apply_addOverflows, apply_mulOverflows])))
  let target ← instantiateMVars (← getMainTarget)
  for use in ← applications ``Term.Filling.known 3 target do
    let (fact, hole) := (use.appFn!.appArg!.constName!, use.appArg!.constName!)
    let name := s!"{hole.getString!}_{fact.getString!}"
    let (fact, hole, word, ok) := (mkIdent fact, mkIdent hole, identOf name, identOf s!"{name}_ok")
    evalTactic (← `(tactic| (
      have $ok := filling.truthful $fact $hole
      dsimp only [Term.Fact.Admits] at $ok:ident
      generalize filling.known $fact $hole = $word at $ok:ident ⊢)))
  for use in ← applications ``Term.Filling.value 2 target do
    let name := use.appArg!.constName!.getString!
    let (hole, word, ok) := (mkIdent use.appArg!.constName!, identOf name, identOf s!"{name}_ok")
    let kind ← whnf (.app (mkConst ``Term.Hole.kind) use.appArg!)
    if kind.isConstOf ``Term.Kind.boolean then
      evalTactic (← `(tactic| (
        refine (exists_truth (filling.ofKind $hole)).elim fun $word equal => ?_
        rewrite [equal]
        clear equal)))
    else
      if kind.isConstOf ``Term.Kind.position then
        evalTactic (← `(tactic| have $ok : filling.value $hole ≤ 256#256 := filling.ofKind $hole))
      evalTactic (← `(tactic| generalize filling.value $hole = $word at *))
  let h := identOf "h"
  evalTactic (← `(tactic| (clear filling; intro $h:ident; simp only [to_words] at $h:ident ⊢)))

macro "prove " names:ident,+ " by " tactics:tacticSeq : command => do
  let theorems ← names.getElems.mapM fun name =>
    let rule := mkIdentFrom name (`Term.Rules ++ name.getId)
    `(@[sound_rules] theorem $(mkIdentFrom name (name.getId.appendAfter "_sound")) :
      Term.Rule.Sound $rule := by classical open_rule <;> ($tactics))
  return ⟨mkNullNode theorems⟩

/-- Splits the hypotheses that are conjunctions, and adds what is known of the counts of bits. -/
elab "gather" : tactic => liftMetaTactic1 fun goal => do
  let mut goal ← goal.casesAnd
  let everything ← goal.withContext do
    instantiateMVars (mkAppN (← goal.getType) (← (← getPropHyps).mapM (·.getType)))
  for (function, lemmas) in [(``Word.bitLength, [``bitLength_le, ``below_bitLength]),
      (``Term.trailingZeros, [``trailingZeros_le, ``above_zeros])] do
    for use in ← applications function 1 everything do
      for name in lemmas do
        goal := (← goal.note (← mkFreshUserName `known) (.app (mkConst name) use.appArg!)).2
  return goal

/-- Restates the hypotheses of the forms that `lemmas` take. -/
elab "restate " lemmas:ident,+ : tactic => do
  for name in lemmas.getElems do
    let name ← realizeGlobalConstNoOverloadWithInfo name
    liftMetaTactic1 fun goal => goal.withContext do
      let mut goal := goal
      for hypothesis in ← getPropHyps do
        let some proof ← observing? (withReducible (mkAppM name #[.fvar hypothesis])) | continue
        goal := (← goal.note (← mkFreshUserName `restated) proof).2
      return goal

/-- Turns arithmetic on positions into arithmetic on natural numbers. -/
macro "positions" : tactic =>
  `(tactic| repeat simp (disch := first | omega | simp (disch := omega) only [to_positions]; omega)
    only [to_positions] at *)

/-- For linear arithmetic, with products and quotients as unknowns. -/
macro "numbers" : tactic => `(tactic| (
  simp only [to_numbers, Nat.reducePow, Nat.reduceMod] at *
  <;> omega))

/-- For connectives and choices. -/
macro "logic" : tactic => `(tactic| grind only [truth])

/-- Compares both sides at one bit, `i`. -/
macro "each_bit" : tactic => `(tactic| (
  gather
  restate below_width, must_bits, may_bits, slice_eq_bits
  refine eq_iff_bits.2 fun $(identOf "i") _ => ?_
  try simp only [to_bits, BitVec.toNat_ofNat, Nat.reducePow, Nat.reduceMod] at *))

/-- For masks, shifts, slices and concatenations. -/
macro "bitwise" : tactic =>
  `(tactic| (each_bit <;> positions <;> grind only [→ Bit.lt, Nat.min_def]))

end Proofs.Rewrites
