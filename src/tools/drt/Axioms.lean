import Lean

/-!
`lean --run Axioms.lean MODULES...` prints `[name, module, is a theorem, axioms]` for each theorem
that was written in those modules, and for whatever else in them rests on `sorry`.
-/
open Lean

def report (module : Name) : CoreM Unit := do
  let env ← getEnv
  let some index := env.getModuleIdx? module | throwError "{module} was not imported"
  let mut lines := #[]
  for name in env.header.moduleData[index.toNat]!.constNames do
    -- What Lean makes by itself has no place in the source, and counts for whatever uses it.
    let some place := declRangeExt.find? (level := .server) env name | continue
    let isTheorem := (← getConstInfo name) matches .thmInfo _ && !env.isProjectionFn name
    let axioms := (← collectAxioms name).qsort Name.lt
    if isTheorem || axioms.contains ``sorryAx then
      let shown := privateToUserName name
      let line := Json.arr #[toJson shown, toJson module, isTheorem, toJson axioms]
      lines := lines.push (place.range.pos.line, line.compress)
  for (_, line) in lines.qsort (·.1 < ·.1) do IO.println line

def load (modules : List Name) : IO Environment :=
  importModules (modules.toArray.map ({ module := · })) {}

def reportAll (modules : List Name) (env : Environment) : IO Unit := do
  let context := { fileName := "", fileMap := default, maxHeartbeats := 0 }
  discard <| (modules.forM report).toIO context { env }

def main (arguments : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  let modules := arguments.map String.toName
  match ← (load modules).toBaseIO with
  | .ok env => reportAll modules env
  -- Modules cannot be imported together if two of them define the same name, such as `main`.
  | .error _ => for module in modules do reportAll [module] (← load [module])
