import Ir.Reify.Basic

/-! Reifying values. -/
namespace Ir.Reify
open Lean Meta

/--
Lean's operators: the C++ symbol for natural numbers, Booleans and enumerations, and the domain's
method for words and addresses.
-/
def operators : List (Name × Option String × Option String) := [
  (``HAdd.hAdd, "+", "add"), (``HSub.hSub, "-", "sub"), (``HMul.hMul, "*", "mul"),
  (``HDiv.hDiv, "/", none), (``HMod.hMod, "%", none),
  (``HAnd.hAnd, none, "bitAnd"), (``HOr.hOr, none, "bitOr"), (``HXor.hXor, none, "bitXor"),
  (``Complement.complement, none, "bitNot"),
  (``BEq.beq, "==", "eq"), (``bne, "!=", "ne"),
  (``LT.lt, "<", "ult"), (``LE.le, "<=", "ule"), (``GT.gt, ">", none),
  (``and, "&&", none), (``or, "||", none)]

/-- `Word.ofNat` is `wordOfNat`, and `Word.shl` just `shl`. -/
def methodName (name : Name) : String :=
  let last := name.getString!
  if last.startsWith "of" || last == "empty" then
    name.getPrefix.getString!.decapitalize ++ last.capitalize
  else last

/-- How C++ writes `name`, whose first argument has the given type, if it is a primitive. -/
def spellingOf (name : Name) (operand : Option Ty) : MetaM (Option Spelling) := do
  let env ← getEnv
  if let some (symbol, method) := operators.lookup name then
    let isWide := operand == some .word || operand == some .address
    return if isWide then method.map .method else symbol.map .infix
  if name == ``not then return some .negation
  if (name == ``Min.min || name == ``Max.max) && operand == some .nat then
    return some (.function name.getString!)
  if (name == ``BitVec.toNat && operand == some .word) || (← isPrimitive name) then
    return some (.method (methodName name))
  unless (`Evm).isPrefixOf name do return none
  if env.isProjectionFn name then return some (.field name.getString!)
  if env.isConstructor name && isStructure env name.getPrefix then
    return some (.record ((getStructureFields env name.getPrefix).toList.map toString))
  return none

def isLiteral (value : Lean.Expr) : MetaM Bool :=
  return value.isAppOf ``OfNat.ofNat || value.isConstOf ``Unit.unit ||
    (value.isConst && (← getEnv).isConstructor value.constName)

/-- The types of the arguments, and their `Args`. -/
def packArgs (scope : Scope) (args : List (Ty × Lean.Expr)) : Lean.Expr × Lean.Expr :=
  let add := fun ((type, arg) : Ty × Lean.Expr) ((types, packed) : List Ty × Lean.Expr) =>
    (type :: types, scope.node ``Args.cons #[toExpr type, toExpr types, arg, packed])
  let (types, packed) := args.foldr add ([], scope.node ``Args.nil #[])
  (toExpr types, packed)

def primitiveNode (scope : Scope) (type : Ty) (spelling : Spelling) (function : Lean.Expr)
    (args : Lean.Expr × Lean.Expr) : Lean.Expr :=
  scope.node ``Expr.primitive #[args.1, toExpr type, toExpr spelling, function, args.2]

abbrev Decision.ofBool (b : Bool) : Decision := ⟨b = true, inferInstance⟩
abbrev Decision.toBool (decision : Decision) : Bool := @decide decision.holds decision.procedure

mutual
partial def reifyArgs (scope : Scope) (args : List Lean.Expr) : MetaM (Lean.Expr × Lean.Expr) :=
  return packArgs scope (← args.mapM fun arg => return (← typeOf arg, ← reifyExpr scope arg))

partial def reifyDecision (scope : Scope) (condition : Lean.Expr) : MetaM Lean.Expr := do
  let condition := condition.consumeMData
  if let some (_, value, .const ``true _) := condition.eq? then
    let args ← reifyArgs scope [value]
    return primitiveNode scope .decision .unchanged (mkConst ``Decision.ofBool) args
  let (relation, [left, right]) ← splitCall condition | throwError "cannot decide {condition}"
  let some spelling ← spellingOf relation.getAppFn.constName (← typeOf left)
    | throwError "the IR has no relation for {condition}"
  let operand ← inferType left
  let function ← withLocalDeclD `a operand fun a => withLocalDeclD `b operand fun b => do
    let holds := mkApp2 relation a b
    let procedure ← synthInstance (mkApp (mkConst ``Decidable) holds)
    mkLambdaFVars #[a, b] (mkApp2 (mkConst ``Decision.mk) holds procedure)
  return primitiveNode scope .decision spelling function (← reifyArgs scope [left, right])

partial def reifyCall (scope : Scope) (type : Ty) (call : Lean.Expr) : MetaM Lean.Expr := do
  let .const name _ := call.getAppFn | throwError "cannot reify {call}"
  let (function, args) ← splitCall call
  if let some spelling ← spellingOf name (← args.head?.mapM typeOf) then
    return primitiveNode scope type spelling function (← reifyArgs scope args)
  unless (`Evm).isPrefixOf name do throwError "{name} is no primitive of the IR, in {call}"
  if args.isEmpty then
    return scope.node ``Expr.constant #[toExpr type, toExpr (← originOf name), call]
  let (origin, body) ← reifyDefinition name reifyExpr
  let (types, packed) ← reifyArgs scope args
  return scope.node ``Expr.call #[types, toExpr type, origin, body, packed]

partial def reifyExpr (scope : Scope) (value : Lean.Expr) : MetaM Lean.Expr := do
  let value := value.consumeMData.headBeta.consumeMData
  let type ← typeOf value
  if value.isFVar then return scope.node ``Expr.var #[toExpr type, ← scope.find value type]
  if ← isLiteral value then return scope.node ``Expr.literal #[toExpr type, value]
  if let .letE name boundType bound body _ := value then
    return ← scope.under name boundType body fun name boundType inner body =>
      return scope.node ``Expr.define
        #[boundType, toExpr type, name, ← reifyExpr scope bound, ← reifyExpr inner body]
  match_expr value with
  | ite _ condition _ ifTrue ifFalse =>
    return scope.node ``Expr.select #[
      toExpr type, ← reifyDecision scope condition, ← reifyExpr scope ifTrue,
      ← reifyExpr scope ifFalse]
  | decide condition _ =>
    let args := packArgs scope [(.decision, ← reifyDecision scope condition)]
    return primitiveNode scope .bool .unchanged (mkConst ``Decision.toBool) args
  | _ => reifyCall scope type value
end

end Ir.Reify
