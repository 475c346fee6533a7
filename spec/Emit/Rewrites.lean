import Emit.Text
import Term.Rules

/-! Prints the rewrite rules, and what holds the hand-written operations to their meaning. -/
namespace Emit.Rewrites
open Evm Term Std

def constructorName {α : Type} [Repr α] (value : α) : String :=
  ((reprStr value).splitOn ".").getLastD ""

def enumerator {α : Type} [Repr α] (type : String) (value : α) : String :=
  s!"{type}::{(constructorName value).capitalize}"

/-- The values of an enumeration, given its `ofNat`, which repeats the last one past the end. -/
def valuesOf {α : Type} [BEq α] (ofNat : Nat → α) : List α := ((List.range 256).map ofNat).eraseDups

def printPattern : Pattern → Format
  | .literal number => toString number
  | .hole name => constructorName name
  | .fact which name => s!"ask({enumerator "Query" which}, {constructorName name})"
  | .query which a => commaSeparated "ask(" [enumerator "Query" which, printPattern a] ")"
  | .unary op a => node op [printPattern a]
  | .binary op a b => node op [printPattern a, printPattern b]
  | .ternary op a b c => node op [printPattern a, printPattern b, printPattern c]
where node (op : Op) (operands : List Format) :=
  commaSeparated "node(" (enumerator "Op" op :: operands) ")"

def printRule (rule : Rule) : Format :=
  let patterns := [rule.before, rule.after, rule.condition].map printPattern
  commaSeparated "{" (rule.name.quote :: patterns) "}"

def printHole (hole : Hole) : Format :=
  s!"inline constexpr Pattern {constructorName hole} = \
    hole({hole.ctorIdx}, {enumerator "Sort" hole.kind});"

def printShape (op : Op) : Format :=
  let name := enumerator "Op" op
  let negation := if op.commutes then "" else "!"
  s!"static_assert(arity({name}) == {op.arity} && {negation}commutes({name}));"

def array (type name : String) (items : List Format) : Format :=
  s!"inline constexpr {type} {name}[] = \{"
    ++ .nest 4 (.join (items.map ("\n" ++ · ++ ","))) ++ "\n};"

def rulesHeader : String :=
  let holes := valuesOf Hole.ofNat
  let operations := valuesOf Op.ofNat
  headerFile "spec/Term/Rules.lean" [] ["term/pattern.hpp"] [
    "namespace rewrites {\n\nusing namespace term;",
    .joinSep (operations.map printShape) "\n",
    s!"static_assert(hole_count == {holes.length});\n" ++ .joinSep (holes.map printHole) "\n",
    array "Rule" "table" (rules.map printRule),
    "}  // namespace rewrites"]

/-- Boundary values, and two that are dense. -/
def samples : List Word :=
  [0, 1, 2, 7, 8, 30, 31, 32, 0x80, 255, 256, 257, 2 ^ 64 - 1, 2 ^ 64, 2 ^ 128 + 1, 2 ^ 192,
    2 ^ 255 - 1, 2 ^ 255, 2 ^ 256 - 2, 2 ^ 256 - 1, 3 ^ 100, 7 ^ 91].map Word.ofNat

def digest (values : List Word) : Format :=
  let absorb (sum value : Word) := (sum ^^^ sum >>> 129) * 1000003 + value
  wordLiteral (values.foldl absorb 0).toNat

def valuesOn (op : Op) : List Word :=
  let operand (place : Nat) := if place < op.arity then samples else [0]
  samples.flatMap fun a => (operand 1).flatMap fun b => (operand 2).map (op.apply a b)

def samplesHeader : String :=
  let row (name : String) (values : List Word) := commaSeparated "{" [name, digest values] "}"
  headerFile "spec/Term" ["utility"] ["base/word.hpp", "term/pattern.hpp"] [
    array "Word" "term_samples" (samples.map (wordLiteral ·.toNat)),
    "/// A digest of each function's values on all samples; see tests/term/meaning_test.cpp.\n" ++
    array "std::pair<term::Op, Word>" "operation_digests"
      ((valuesOf Op.ofNat).map fun op => row (enumerator "term::Op" op) (valuesOn op)),
    array "std::pair<term::Query, Word>" "query_digests" ((valuesOf Query.ofNat).map fun query =>
      row (enumerator "term::Query" query) (samples.map query.apply))]

end Emit.Rewrites
