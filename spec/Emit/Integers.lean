import Emit.Text
import Term.Integers

/-! Prints the integer lemmas as calls on a builder `g`, which `src/solve` supplies. -/
namespace Emit.Integers
open Std Term Term.Integers

def call (name : String) (arguments : List Format := []) : Format :=
  commaSeparated s!"g.{name}(" arguments ")"

def choice (test yes no : Format) : Format :=
  .group ("(" ++ .nest 4 (test ++ .line ++ "? " ++ yes ++ .line ++ ": " ++ no) ++ ")")

def input : Input → Format | .a => "0" | .b => "1" | .c => "2"

def opName (op : Op) : String := "G::Op::" ++ (((reprStr op).splitOn ".").getLastD "").capitalize

def known : Known → Format
  | .always => "true"
  | .never => "false"
  | .both left right => .group ("(" ++ .nest 4 (known left ++ " &&" ++ .line ++ known right) ++ ")")
  | .unless other => "!" ++ known other
  | .fits => call "fits"
  | .sumWraps => call "sum_wraps"
  | .positive i => call "is_positive" [input i]
  | .boolean i => call "is_boolean" [input i]
  | .nonNegative i => call "is_non_negative" [input i]
  | .highFits => call "high_fits"
  | .lowFits => call "low_fits"
  | .made i op => call "is_made" [input i, opName op]
  | .secondIs i other => call "second_is" [input i, input other]
  | .divisorPositive => "is_positive"

mutual
def number : Number → Format
  | .zero => call "zero"
  | .twoTo power => call "two_to" [format power]
  | .ones => call "ones"
  | .input i => call "input" [input i]
  | .first i => call "first" [input i]
  | .second i => call "second" [input i]
  | .result => call "result"
  | .common => call "common"
  | .shiftFactor => call "shift_factor"
  | .lowSpan => call "low_span"
  | .highSpan => call "high_span"
  | .dividend => "dividend"
  | .divisor => "divisor"
  | .add x y => call "add" [number x, number y]
  | .sub x y => call "sub" [number x, number y]
  | .mul x y => call "mul" [number x, number y]
  | .quotient x y sure => call "quotient" [number x, number y, known sure]
  | .remainder x y sure => call "remainder" [number x, number y, known sure]
  | .ite test x y => call "ite" [claim test, number x, number y]
  | .known fact x y => choice (known fact) (number x) (number y)

def claim : Claim → Format
  | .isSet i => call "is_set" [input i]
  | .eq x y => call "eq" [number x, number y]
  | .le x y => call "le" [number x, number y]
  | .lt x y => call "lt" [number x, number y]
  | .both p q => call "both" [claim p, claim q]
  | .either p q => call "either" [claim p, claim q]
  | .implies p q => call "implies" [claim p, claim q]
  | .same p q => call "eq" [claim p, claim q]
  | .differ p q => call "differ" [claim p, claim q]
  | .ite test p q => call "ite" [claim test, claim p, claim q]
  | .known fact p q => choice (known fact) (claim p) (claim q)
end

def provided (fact : Known) (statement : Format) : Format :=
  if fact matches .always then statement else block ("if (" ++ known fact ++ ")") [statement]

def require (stated : Known × Claim) : Format :=
  provided stated.1 (call "require" [claim stated.2] ++ ";")

def operations : List Op := (List.range (Op.mulDiv.ctorIdx + 1)).map Op.ofNat

/-- A function with a case for each operation that has statements. -/
def byOperation (doc signature : String) (statements : Op → List Format) (last : List Format) :
    Format :=
  let cases := operations.filterMap fun op =>
    if (statements op).isEmpty then none else block s!"case {opName op}:" (statements op)
  comment doc ++ "template <class G>\n" ++
    block signature (block "switch (g.op())" (cases ++ [format "default: break;"]) :: last)

def valueCase (op : Op) : List Format := (value op).toList.map ("return " ++ number · ++ ";")

def testCase (op : Op) : List Format :=
  (test op).toList.flatMap fun (fact, formula) =>
    provided fact ("return " ++ claim formula ++ ";") ::
      if fact matches .always then [] else [format "break;"]

def factsCase (op : Op) : List Format :=
  if (facts op).isEmpty then [] else (facts op).map require ++ [format "break;"]

def header : String := headerFile "spec/Term/Integers.lean" [] [] [
  byOperation "The operation as a formula, or null if it is better seen as a number."
    "G::Expression integer_test(G& g)" testCase ["return nullptr;"],
  byOperation "The operation as a number, or null if it has no exact one."
    "G::Expression integer_value(G& g)" valueCase ["return nullptr;"],
  byOperation "States what else is true of an operation that is a number."
    "void state_integer_facts(G& g)" factsCase [],
  comment "States all that the solver knows of a quotient and a remainder." ++
    "template <class G, class Expression>\n" ++
    block
      "void state_division_facts(G& g, Expression dividend, Expression divisor, bool is_positive)"
      (divisionFacts.map require)]

end Emit.Integers
