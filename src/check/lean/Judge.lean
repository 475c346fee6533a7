import Lean
import Std
import Assay

/-!
Judges the compiled module `Proof.olean` from outside. It is read as data and never imported, so
none of its notation, options or code takes effect here. What its theorem `obligation` needs is sent
through the kernel again, on top of this file's own definitions. assay appends the statement, and
then `#judge`, which prints `accepted` or why not.
-/
namespace Assay.Judge
open Lean

/-- The constants that `root` rests on, itself included. -/
def reachable (find : Name → Option ConstantInfo) (root : Name) : Array ConstantInfo := Id.run do
  let mut found := #[]
  let mut seen : NameSet := {}
  let mut waiting := [root]
  while !waiting.isEmpty do
    let name := waiting.head!
    waiting := waiting.tail
    if seen.contains name then continue
    seen := seen.insert name
    let some info := find name | continue
    found := found.push info
    waiting := info.getUsedConstantsAsSet.toList ++ waiting
  return found

def verdict (own : Environment) : CoreM String := do
  let (module, _) ← readModuleData "Proof.olean"
  let theirs := Std.HashMap.ofList (module.constants.toList.map fun info => (info.name, info))
  -- Where both define a name, only our meaning counts.
  let find := fun name => if own.contains name then none else theirs[name]?
  let needed := reachable find `obligation
  if needed.isEmpty then return "it has no theorem named `obligation`"
  for info in needed do
    for name in info.getUsedConstantsAsSet.insert info.name do
      let axioms ← if own.contains name then collectAxioms name
        else pure (if (find name).any ConstantInfo.isAxiom then #[name] else #[])
      for used in axioms do
        if used == ``sorryAx then return "it uses `sorry`"
        unless [``propext, ``Classical.choice, ``Quot.sound].contains used do
          return s!"it rests on the axiom `{used}`"
  match ← (own.replay (.ofList (needed.toList.map fun info => (info.name, info)))).toBaseIO with
  | .error error => return s!"the kernel rejects it: {error}"
  | .ok replayed =>
    let claim := Declaration.thmDecl
      { name := `Assay.Judge.holds, levelParams := [], type := .const `Assay.statement [],
        value := .const `obligation [] }
    match Kernel.Environment.addDecl replayed.toKernelEnv {} claim with
    | .ok _ => return "accepted"
    | .error _ => return "its theorem is not the statement that assay wrote"

elab "#judge" : command => Elab.Command.liftCoreM do IO.print (← verdict (← getEnv))

end Assay.Judge

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxRecDepth 8192
open Evm
