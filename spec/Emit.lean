import Emit.Actions
import Emit.Contract
import Emit.Files
import Emit.Integers
import Emit.Limbs
import Emit.Opcodes
import Emit.Rewrites
import Emit.Types

/-! The printer: `lake env lean --run Emit.lean FOLDER` writes the C++ into a folder. -/
namespace Emit
open Ir Std

def printPrograms (reserved : List String) : Except String State := do
  let printAll : Printer Unit := do
    for (origin, body) in handlers do requireRoutine origin body (isHandler := true)
    for routine in routines do requireRoutine routine.origin routine.body
  return (← (printAll.run reserved).run {}).2

/-- Constants keep their Lean namespace, as `gas::base`. Functions share one. -/
def inNamespaces (definitions : List Definition) : List Format :=
  let spaceOf (definition : Definition) :=
    if definition.isConstant then definition.origin.path.dropLast.map snakeCase else []
  (definitions.splitBy (spaceOf · == spaceOf ·)).flatMap fun run =>
    match run.head?.map spaceOf with
    | some [space] =>
      let lines := Format.join (run.map (·.text ++ "\n"))
      [s!"namespace {space} \{\n" ++ lines ++ s!"}  // namespace {space}"]
    | _ => run.map (·.text)

def moduleHeader (definitions : List Definition) (module : List String) : String :=
  let own := definitions.filter (·.origin.module == module)
  let own := own.mergeSort (·.origin.line ≤ ·.origin.line)
  let used := ((own.flatMap (·.uses)).eraseDups.erase module).map headerOf
  let includes := ("domain.hpp" :: used).mergeSort.map ("generated/" ++ ·)
  headerFile s!"spec/Evm/{"/".intercalate module}.lean" [] includes (inNamespaces own)

def files : Except String (List (String × String)) := do
  -- The first pass finds the names of the functions and constants, which variables then avoid.
  let names := (← printPrograms []).definitions.toList.map fun definition =>
    if definition.isConstant then qualifiedName definition.origin else shortName definition.origin
  if names.eraseDups != names then throw "two definitions have the same name in C++"
  let state ← printPrograms (["d", "new", "min", "max"] ++ names)
  let definitions := state.definitions.toList
  let modules := (definitions.map (·.origin.module)).eraseDups
  return modules.map (fun module => (headerOf module, moduleHeader definitions module)) ++ [
    ("integers.hpp", Integers.header),
    ("exit.hpp", exitHeader), ("rules.hpp", ← rulesHeader), ("records.hpp", recordsHeader),
    ("domain.hpp", domainHeader), ("opcodes.hpp", opcodesHeader), ("execute.hpp", executeHeader),
    ("rewrites.hpp", Rewrites.rulesHeader), ("term_samples.hpp", Rewrites.samplesHeader),
    ("limbs.hpp", Limbs.header), ("README.md", contractPage state.members.mergeSort)]

end Emit

def main (args : List String) : IO Unit := do
  let [folder] := args | throw (IO.userError "usage: lean --run Emit.lean FOLDER")
  for (name, text) in ← IO.ofExcept Emit.files do
    Emit.writeIfChanged (folder / name) text
