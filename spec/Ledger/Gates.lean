import Lean

/-! The checks that keep the proofs honest. Each gives the list of its complaints. -/
namespace Ledger
open Lean

def allowedAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- The libraries that hold the specification, the IR and the proofs. -/
def isOurs (module : Name) : Bool := [`Evm, `Ir, `Term, `Proofs].contains module.getRoot

def declarationsOf (env : Environment) (wanted : Name → Bool) : Array ConstantInfo :=
  (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if wanted module then data.constants else #[]

def axiomComplaints (declarations : Array ConstantInfo) : CoreM (Array String) :=
  declarations.flatMapM fun declaration => do
    let foreign := (← collectAxioms declaration.name).filter (!allowedAxioms.contains ·)
    return foreign.map (s!"{declaration.name} rests on {·}")

/-- What would let the specification that runs differ from the one that is proved. -/
def escapeComplaints (env : Environment) (declarations : Array ConstantInfo) : Array String :=
  declarations.filterMap fun declaration =>
    let name := declaration.name
    -- Lean compiles well-founded recursion through a twin of the definition.
    if (Compiler.isUnsafeRecName? name).isSome then none
    else if declaration matches .opaqueInfo _ then s!"{name} is partial or opaque"
    else if declaration.isUnsafe || declaration.isPartial then s!"{name} is unsafe"
    else if (Compiler.getImplementedBy? env name).isSome then s!"{name} has another implementation"
    else if isExtern env name then s!"{name} is external"
    else none

/-- The specification must stand on its own, or the theorems about it would say nothing. -/
def independenceComplaints (env : Environment) : Array String :=
  (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if module.getRoot != `Evm then #[]
    else data.imports.filterMap fun imported =>
      if [`Evm, `Init, `Std].contains imported.module.getRoot then none
      else s!"{module} imports {imported.module}"

/-- The given constants and all of ours that their types and definitions mention. -/
partial def mentionedBy (env : Environment) (found : NameSet) : List Name → NameSet
  | [] => found
  | name :: rest =>
    match env.find? name, found.contains name with
    | some declaration, false =>
      let body := if declaration.isTheorem then none else declaration.value?
      let used := declaration.type.getUsedConstants ++ (body.elim #[] (·.getUsedConstants))
      let ours := used.toList.filter ([`Ir, `Term].contains ·.getRoot)
      mentionedBy env (found.insert name) (ours ++ rest)
    | _, _ => mentionedBy env found rest

/-- The proof debt: IR and rules that are printed, and that no headline theorem speaks of. -/
def unproved (env : Environment) (printed headline : List Name) : List Name :=
  let covered := mentionedBy env {} headline
  printed.filter (!covered.contains ·)

/-- The files under `folder` that no library or program of `lakefile.toml` imports. -/
def unimportedFiles (folder : System.FilePath) : IO (Array String) := do
  let paths ← folder.walkDir fun path => return path.fileName != some ".lake"
  let mut modules : Array (Name × Array Name) := #[]
  for path in paths.filter (·.extension == some "lean") do
    let parts := (path.withExtension "").components.drop folder.components.length
    let header ← parseImports' (← IO.FS.readFile path) path.toString
    modules := modules.push (parts.foldl .str .anonymous, header.imports.map (·.module))
  let lakefile ← IO.FS.readFile (folder / "lakefile.toml")
  let mut reached := (modules.map (·.1)).filter fun module => lakefile.contains s!"\"{module}\""
  for _ in modules do
    for (module, imports) in modules do
      if reached.contains module then reached := reached ++ imports.filter (!reached.contains ·)
  return modules.filterMap fun (module, _) =>
    if reached.contains module then none else s!"nothing imports {module}"

end Ledger
