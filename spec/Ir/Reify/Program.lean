import Evm.Step
import Ir.Reify.Expr

/-! Reifying actions, and the commands that ask for it. -/
namespace Ir.Reify
open Lean Meta

def resultTypeOf (action : Lean.Expr) : MetaM Ty := do
  reifyType (← instantiateMVars (← inferType action)).appArg!

/-- The `Control` of the same name as `name`, with the arguments that are known when printing. -/
def controlOf (name : Name) (args : List Lean.Expr) :
    MetaM (Option (Lean.Expr × List Lean.Expr)) := do
  let some (.ctorInfo info) := (← getEnv).find? (name.replacePrefix `Evm ``Control) | return none
  let fixed := args.take info.numFields
  if fixed.any (·.hasFVar) then throwError "the operand of {name} must be a constant"
  return (mkAppN (mkConst info.name) fixed.toArray, args.drop info.numFields)

def reifyAccess (scope : Scope) (type : Ty) (call : Lean.Expr) : MetaM Lean.Expr := do
  let name := call.getAppFn.constName
  unless ← isPrimitive name do throwError "{call} is not a primitive"
  let (action, args) ← splitCall call
  let (types, packed) ← reifyArgs scope args
  return scope.node ``Program.access #[types, toExpr type, toExpr name.getString!, action, packed]

mutual
partial def reifyRoutineCall (scope : Scope) (type : Ty) (call : Lean.Expr) : MetaM Lean.Expr := do
  let .const name _ := call.getAppFn | throwError "cannot reify {call}"
  unless (`Evm).isPrefixOf name do throwError "{name} is no action of the IR, in {call}"
  if Compiler.hasInlineAttribute (← getEnv) name then
    return ← reifyProgram scope (← unfoldHead call)
  let args := call.getAppArgs.toList
  if let some (operation, args) ← controlOf name args then
    let (types, packed) ← reifyArgs scope args
    return scope.node ``Program.control #[types, toExpr type, operation, packed]
  let (origin, body) ← reifyDefinition name reifyProgram
  let (types, packed) ← reifyArgs scope args
  return scope.node ``Program.call #[types, toExpr type, origin, body, packed]

partial def reifyProgram (scope : Scope) (action : Lean.Expr) : MetaM Lean.Expr := do
  let action := action.consumeMData.headBeta.consumeMData
  if let .letE _ _ bound body _ := action then
    -- A function here is a join point of `do` notation.
    if bound.isLambda then return ← reifyProgram scope (body.instantiate1 bound)
  let type ← resultTypeOf action
  let define (name : Name) (boundType bound body : Lean.Expr) : MetaM Lean.Expr :=
    scope.under name boundType body fun name boundType inner body =>
      return scope.node ``Program.define
        #[boundType, toExpr type, name, ← reifyExpr scope bound, ← reifyProgram inner body]
  if let .letE name boundType bound body _ := action then return ← define name boundType bound body
  match_expr action with
  | Pure.pure _ _ _ value =>
    return scope.node ``Program.result #[toExpr type, ← reifyExpr scope value]
  | MonadExcept.throw _ _ _ _ reason =>
    return scope.node ``Program.exit #[toExpr type, ← reifyExpr scope reason]
  | liftM _ _ _ _ access => reifyAccess scope type access.consumeMData
  | ite _ condition _ ifTrue ifFalse =>
    return scope.node ``Program.branch #[
      toExpr type, ← reifyDecision scope condition, ← reifyProgram scope ifTrue,
      ← reifyProgram scope ifFalse]
  | Bind.bind _ _ _ _ first rest =>
    let .lam name boundType body _ := rest.consumeMData | throwError "cannot reify {rest}"
    if first.isAppOf ``Pure.pure then return ← define name boundType first.appArg! body
    scope.under name boundType body fun name boundType inner body =>
      return scope.node ``Program.bind
        #[boundType, toExpr type, name, ← reifyProgram scope first, ← reifyProgram inner body]
  | Evm.forEach _ items turn =>
    let .lam name itemType body _ := turn.consumeMData | throwError "cannot reify {turn}"
    scope.under name itemType body fun name itemType inner body =>
      return scope.node ``Program.forEach
        #[itemType, name, ← reifyExpr scope items, ← reifyProgram inner body]
  | _ => reifyRoutineCall scope type action
end

/-- A function of the specification with its IR. -/
structure Routine where
  origin : Origin
  parameters : List Ty
  result : Ty
  body : Program parameters result

def routineOf (origin body : Lean.Expr) : MetaM Lean.Expr := do
  let #[parameters, result] := (← inferType body).getAppArgs | throwError "{body} is no program"
  return mkApp4 (mkConst ``Routine.mk) origin parameters result body

/-- `reify_routines roots := [f, g]` defines `Ir.Of.f`, `Ir.Of.g`, and `roots` as their list. -/
elab "reify_routines " list:ident " := " "[" names:ident,* "]" : command =>
  Elab.Command.liftTermElabM do
    let routines ← names.getElems.toList.mapM fun (name : Ident) => do
      let (origin, body) ← reifyDefinition (← realizeGlobalConstNoOverload name) reifyProgram
      routineOf origin body
    declare ((← getCurrNamespace) ++ list.getId) (← mkListLit (mkConst ``Routine) routines)

/-- The IR of one entry of the opcode table, as `Ir.Of.Opcode.NAME`, with its operand filled in. -/
def reifyInstruction (name : String) (entry : Lean.Expr) : MetaM Lean.Expr := do
  let action := (← whnf entry).appArg!
  let operands ← action.getAppArgs.mapM fun operand => do
    let some value := (← whnfD operand).rawNatLit? | throwError "{operand} is not a constant"
    return mkNatLit value
  let irName := `Ir.Of.Opcode ++ .mkSimple name
  declare irName (← reifyProgram [] (← unfoldHead (mkAppN action.getAppFn operands)))
  let origin := { ← originOf action.getAppFn.constName with path := ["op_" ++ name.toLower] }
  return mkApp2 (mkConst ``Prod.mk [0, 0]) (mkConst ``Origin) (← inferType (mkConst irName))
    |>.app (toExpr origin) |>.app (mkConst irName)

/-- `reify_instructions handlers` lists the origin and IR of each of `Evm.instructions`. -/
elab "reify_instructions " list:ident : command => Elab.Command.liftTermElabM do
  let mut rest := mkConst ``Evm.instructions
  let mut handlers := #[]
  for instruction in Evm.instructions do
    let_expr List.cons _ entry tail := ← whnf rest | throwError "cannot read the opcode table"
    handlers := handlers.push (← reifyInstruction instruction.name entry)
    rest := tail
  let handlerList ← mkListLit (← inferType handlers[0]!) handlers.toList
  declare ((← getCurrNamespace) ++ list.getId) handlerList

end Ir.Reify
