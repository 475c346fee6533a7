import Lean.Elab.Command
import Lean.DocString
import Ir.Syntax

/-!
The reifier reads a definition of the specification and builds its IR. It is not trusted with the
meaning: `Proofs/Refinement.lean` has the kernel check that the two are equal. This file has what
it knows of types, variables and names.
-/
namespace Ir.Reify
open Lean Meta

deriving instance ToExpr for Ty
deriving instance ToExpr for Spelling
deriving instance ToExpr for Origin

def namedTypes : List (Name × Ty) := [
  (``PUnit, .unit), (``Bool, .bool), (``Nat, .nat), (``ByteArray, .bytes), (``Evm.Slot, .slot),
  (``Evm.Exit, .exit), (``Evm.CallKind, .callKind), (``Evm.Fork, .fork),
  (``Evm.ModexpPricing, .modexpPricing), (``Evm.DifficultyRule, .difficultyRule),
  (``Evm.Rules, .rules), (``Evm.Message, .message), (``Evm.BlockEnvironment, .blockEnvironment),
  (``Evm.TransactionEnvironment, .transactionEnvironment), (``Evm.Transaction, .transaction),
  (``Evm.AccessEntry, .accessEntry), (``Evm.Authorization, .authorization), (``Evm.Log, .log),
  (``Evm.Withdrawal, .withdrawal), (``Evm.Header, .header)]

partial def reifyType (type : Lean.Expr) : MetaM Ty := do
  let type ← whnf type
  if type.isAppOf ``List then return .list (← reifyType type.appArg!)
  if ← isDefEq type (mkConst ``Evm.Word) then return .word
  if ← isDefEq type (mkConst ``Evm.Address) then return .address
  let some known := namedTypes.lookup type.getAppFn.constName
    | throwError "the IR has no type for {type}"
  return known

def typeOf (value : Lean.Expr) : MetaM Ty := do reifyType (← inferType value)

/-- The Lean variables that the IR's stand for, latest first. -/
abbrev Scope := List (Lean.Expr × Ty)

def Scope.types (scope : Scope) : Lean.Expr := toExpr (scope.map (·.2))

/-- A node of the IR in `scope`. -/
def Scope.node (scope : Scope) (constructor : Name) (fields : Array Lean.Expr) : Lean.Expr :=
  mkAppN (mkConst constructor) (#[scope.types] ++ fields)

def Scope.find (wanted : Lean.Expr) (type : Ty) : Scope → MetaM Lean.Expr
  | [] => throwError "{wanted} is not a variable of the IR"
  | (var, other) :: (rest : Scope) => do
    if var == wanted then return rest.node ``Var.latest #[toExpr type]
    return rest.node ``Var.earlier #[toExpr type, toExpr other, ← rest.find wanted type]

/-- Goes under a binder, giving the IR's name for it, its type, the wider scope and the body. -/
def Scope.under {α : Type} (scope : Scope) (name : Name) (type body : Lean.Expr)
    (next : Lean.Expr → Lean.Expr → Scope → Lean.Expr → MetaM α) : MetaM α := do
  let bound ← reifyType type
  let shown := if body.hasLooseBVars && bound != .unit then name.eraseMacroScopes.toString else ""
  withLocalDeclD name type fun var =>
    next (toExpr shown) (toExpr bound) ((var, bound) :: scope) (body.instantiate1 var)

def pathOf (name : Name) : List String := (name.components.drop 1).map (·.getString!)

def moduleOf (name : Name) : MetaM Name := return (← findModuleOf? name).getD .anonymous

def isPrimitive (name : Name) : MetaM Bool := return (`Evm.Primitive).isPrefixOf (← moduleOf name)

def docOf (name : Name) : MetaM String := return (← findSimpleDocString? (← getEnv) name).getD ""

def originOf (name : Name) (parameters : List String := []) : MetaM Origin := do
  let line := (← findDeclarationRanges? name).elim 0 (·.range.pos.line)
  return {
    path := pathOf name, module := pathOf (← moduleOf name), line, doc := ← docOf name, parameters }

/-- Splits a call into the function, with its implicit arguments, and the explicit ones. -/
def splitCall (call : Lean.Expr) : MetaM (Lean.Expr × List Lean.Expr) := do
  let info ← getFunInfoNArgs call.getAppFn call.getAppNumArgs
  let count := (info.paramInfo.filter (·.isExplicit)).size
  return (call.getBoundedAppFn count, (call.getBoundedAppArgs count).toList)

def unfoldHead (call : Lean.Expr) : MetaM Lean.Expr := do
  let head := call.getAppFn
  let info ← getConstInfo head.constName!
  return (info.instantiateValueLevelParams! head.constLevels!).beta call.getAppArgs

def declare (name : Name) (value : Lean.Expr) : MetaM Unit := do
  let type ← inferType value
  addAndCompile <| .defnDecl {
    name, levelParams := [], type, value, hints := .regular (getMaxHeight (← getEnv) value + 1)
    safety := .safe }

/-- The origin of a function, and the constant that holds its IR, which is made on first use. -/
def reifyDefinition (name : Name) (reifyBody : Scope → Lean.Expr → MetaM Lean.Expr) :
    MetaM (Lean.Expr × Lean.Expr) := do
  lambdaTelescope (← getConstInfo name).value! fun parameters body => do
    let irName := `Ir.Of ++ name.replacePrefix `Evm .anonymous
    unless (← getEnv).contains irName do
      let scope ← parameters.toList.mapM fun parameter => return (parameter, ← typeOf parameter)
      declare irName (← reifyBody scope body)
    let names ← parameters.toList.mapM fun parameter => toString <$> parameter.fvarId!.getUserName
    return (toExpr (← originOf name names), mkConst irName)

end Ir.Reify
