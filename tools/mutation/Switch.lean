/-!
Lets one build hold many mutants of the specification, of which `ASSAY_MUTANT` picks one at run
time. It goes only into a scratch copy.
-/
namespace Mutant

initialize active : Nat ← return ((← IO.getEnv "ASSAY_MUTANT").bind String.toNat?).getD 0

@[noinline] def pick {α : Type} (number : Nat) (mutated original : α) : α :=
  if active == number then mutated else original

syntax:50 term:51 " mutant[" num str str "] " term:51 : term

open Lean in
def relate (symbol : String) (a b : Term) : MacroM Term :=
  match symbol with
  | "<" => `(decide ($a < $b))
  | "≤" => `(decide ($a ≤ $b))
  | ">" => `(decide ($a > $b))
  | "≥" => `(decide ($a ≥ $b))
  | "==" => `($a == $b)
  | _ => `($a != $b)

macro_rules
  | `($a mutant[$number $mutated $original] $b) => do
    `(pick $number $(← relate mutated.getString a b) $(← relate original.getString a b))

end Mutant
