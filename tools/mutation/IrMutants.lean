import Lean
import Proofs.Refinement

/-!
Breaks terms of the IR, and has the kernel check the refinement theorems again over each broken one.
It prints a line of JSON for each. `ASSAY_MUTANTS` and `ASSAY_SEED` say how many, and which.
-/
open Lean Meta

structure Mutant where
  operator : String
  definition : Name
  change : String
  value : Expr

def plusOne (value : Expr) : MetaM Expr := do mkAdd value (← mkNumeral (← inferType value) 1)

def isNumeric (type : Expr) : Bool := type.isConstOf ``Ir.Ty.nat || type.isConstOf ``Ir.Ty.word

/-- The operator that applies to a node, what it does, and the node that it leaves. -/
def mutate (node : Expr) : MetaM (Option (String × String × Expr)) := do
  let raise (scope type value : Expr) := do
    unless isNumeric type do return none
    let raised := mkApp3 (mkConst ``Ir.Expr.literal) scope type (← plusOne value)
    return some ("constant", s!"{← ppExpr value} + 1", raised)
  match_expr node with
  | Ir.Expr.literal scope type value => raise scope type value
  | Ir.Expr.constant scope type _ value => raise scope type value
  | Ir.Control.chargeBase amount =>
    return some ("constant", "base gas + 1", node.appFn!.app (← plusOne amount))
  | Ir.Expr.primitive scope _ type spelling function arguments =>
    let .app kind (.lit (.strVal name)) := spelling | return none
    if kind.isConstOf ``Ir.Spelling.field then
      let isRule := (`Evm.Rules).isPrefixOf function.constName
      unless isRule && type.isConstOf ``Ir.Ty.bool do return none
      let always := mkApp3 (mkConst ``Ir.Expr.literal) scope type (toExpr true)
      return some ("fork guard", s!"rules.{name} is always true", always)
    unless ["<", "<=", ">", "ult", "ule"].contains name do return none
    let first := arguments.appFn!
    let second := arguments.appArg!.appFn!
    let swapped := mkApp2 first.appFn! second.appArg!
      (mkApp2 second.appFn! first.appArg! arguments.appArg!.appArg!)
    return some ("comparison", s!"the operands of {name} change places", node.appFn!.app swapped)
  | _ => return none

/-- Each way to change one node of a term. -/
partial def mutantsOf (definition : Name) (term : Expr) : MetaM (Array Mutant) := do
  unless term.isApp && term.getAppFn.constName.getRoot == `Ir do return #[]
  let mut found := (← mutate term).toArray.map fun (operator, change, value) =>
    { operator, definition, change, value }
  let arguments := term.getAppArgs
  for (argument, index) in arguments.zipIdx do
    found := found ++ (← mutantsOf definition argument).map fun inner =>
      { inner with value := mkAppN term.getAppFn (arguments.set! index inner.value) }
  return found

def constantsOf (env : Environment) (module : Name) : Array Name :=
  env.header.moduleData[(env.getModuleIdx? module).get!.toNat]!.constNames

structure Replay where
  kernel : Kernel.Environment
  /-- Whether each constant seen so far rests on the mutant, and so has a copy. -/
  copied : NameMap Bool := {}
  /-- In heartbeats. Faced with unequal terms, the kernel may go on unfolding them for minutes. -/
  budgets : NameMap Nat := {}

structure Refusal where
  name : Name
  ranOutOfBudget : Bool

abbrev ReplayM := StateT Replay (ExceptT Refusal BaseIO)

/-- A declaration that has no budget yet gets twice as much as it turns out to need. -/
partial def declare (name : Name) (declaration : Declaration) (trial := 32) : ReplayM Unit := do
  let { kernel, budgets, .. } ← get
  let options := maxHeartbeats.set {} (budgets.getD name trial)
  -- The kernel counts its effort from the start of the thread.
  match (Task.spawn (prio := .dedicated) fun _ => kernel.addDecl options declaration).get with
  | .ok kernel =>
    modify ({ · with kernel, budgets := budgets.insert name (budgets.getD name (2 * trial)) })
  | .error .deterministicTimeout =>
    if budgets.contains name then throw ⟨name, true⟩ else declare name declaration (2 * trial)
  | .error _ => throw ⟨name, false⟩

def copyOf (name : Name) : Name := `Mutated ++ name

/-- Declares a copy of a constant if it rests on the mutant, and says whether it does. -/
partial def replay (env : Environment) (mutant : Mutant) (name : Name) : ReplayM Bool := do
  if let some known := (← get).copied.find? name then return known
  let module := env.header.moduleNames[(env.getModuleIdxFor? name).get!.toNat]!
  unless [`Ir.Programs, `Ir.Semantics, `Proofs.Refinement].contains module do return false
  let info := (env.find? name).get!
  let isMutant := name == mutant.definition
  let value := if isMutant then mutant.value else info.value! (allowOpaque := true)
  let changed ← (info.type.getUsedConstants ++ value.getUsedConstants).filterM (replay env mutant)
  let rename (term : Expr) := term.replace fun
    | .const used levels => if changed.contains used then Expr.const (copyOf used) levels else none
    | _ => none
  let needsCopy := isMutant || !changed.isEmpty
  if needsCopy then
    let copy := { info.toConstantVal with name := copyOf name, type := rename info.type }
    declare name <|
      if info.isTheorem then .thmDecl { copy with value := rename value }
      else .defnDecl { copy with value := rename value, hints := info.hints, safety := .safe }
  modify fun state => { state with copied := state.copied.insert name needsCopy }
  return needsCopy

/-- The first theorem that does not check over a mutant, or else the budgets that were enough. -/
def recheck (mutant : Mutant) (budgets : NameMap Nat) : MetaM (Except Refusal (NameMap Nat)) := do
  let env ← getEnv
  let theorems := (constantsOf env `Proofs.Refinement).filter (env.find? · |>.any (·.isTheorem))
  match ← ((theorems.mapM (replay env mutant)).run { kernel := env.toKernelEnv, budgets }).run with
  | .ok (_, state) => return .ok state.budgets
  | .error refusal =>
    unless theorems.contains refusal.name do throwError "{refusal.name} is ill-typed"
    return .error refusal

def setting (name : String) : IO Nat := return ((← IO.getEnv name).bind String.toNat?).getD 0

set_option maxHeartbeats 0 in
run_meta do
  let definitions := (constantsOf (← getEnv) `Ir.Programs).filter fun name =>
    (`Ir.Of).isPrefixOf name && !name.isInternal
  let valueOf (name : Name) := return (← getConstInfo name).value!
  -- Every theorem rests on this definition, so with it unchanged they all check and get a budget.
  let control := ``Ir.Of.wordCount
  let .ok budgets ← recheck ⟨"", control, "", ← valueOf control⟩ {}
    | throwError "the theorems are refused even without a mutant"
  let all ← definitions.flatMapM fun name => do mutantsOf name (← valueOf name)
  let seed ← setting "ASSAY_SEED"
  let rank (mutant : Mutant) := hash (seed, mutant.definition, mutant.value.hash)
  let shuffled := all.qsort (rank · < rank ·)
  let count ← setting "ASSAY_MUTANTS"
  for (operator, index) in ["constant", "comparison", "fork guard"].zipIdx do
    for mutant in (shuffled.filter (·.operator == operator)).take ((count + 2 - index) / 3) do
      let refusal : Json := match ← recheck mutant budgets with
        | .ok _ => .null
        | .error ⟨name, false⟩ => s!"{name} is refused"
        | .error ⟨name, true⟩ => s!"{name} does not check in twice its usual effort"
      IO.println (Json.arr #[toJson mutant.definition, mutant.change, refusal]).compress
