import Evm.Primitive.Control
import Ir.Syntax

/-!
What the IR means: each node is the construct or primitive of the specification that it names.
These are `abbrev`s so that the kernel unfolds the IR before the specification that it must equal.
-/
namespace Ir
open Evm

/-- The values of the variables in scope, latest first. -/
@[reducible] def Values : List Ty → Type
  | [] => Unit
  | type :: rest => type.Value × Values rest

abbrev Curried.apply {result : Type} :
    {parameters : List Ty} → Curried parameters result → Values parameters → result
  | [], value, _ => value
  | _ :: _, function, values => apply (function values.1) values.2

abbrev Var.lookUp :
    {scope : List Ty} → {type : Ty} → Var scope type → Values scope → type.Value
  | _, _, .latest, values => values.1
  | _, _, .earlier var, values => var.lookUp values.2

abbrev Decision.choose {α : Type} (decision : Decision) (ifTrue ifFalse : α) : α :=
  @ite α decision.holds decision.procedure ifTrue ifFalse

mutual
abbrev Expr.eval {scope : List Ty} {type : Ty} : Expr scope type → Values scope → type.Value
  | .var var, values => var.lookUp values
  | .literal _ value, _ => value
  | .constant _ _ value, _ => value
  | .primitive _ function args, values => function.apply (args.eval values)
  | .select condition ifTrue ifFalse, values =>
    (condition.eval values).choose (ifTrue.eval values) (ifFalse.eval values)
  | .define _ value body, values => body.eval (value.eval values, values)
  | .call _ body args, values => body.eval (args.eval values)

abbrev Args.eval {scope types : List Ty} : Args scope types → Values scope → Values types
  | .nil, _ => ()
  | .cons first rest, values => (first.eval values, rest.eval values)
end

/-- A meaning for each control primitive. -/
abbrev Controller :=
  {parameters : List Ty} → {type : Ty} → Control parameters type → Values parameters →
    Exec type.Value

/-- The specification's own primitives, with `frames` as the way to run a frame to its end. -/
abbrev checked (frames : Exec Exit) : Controller
  | _, _, .pop, _ => pop
  | _, _, .popMany count, _ => popMany count
  | _, _, .push, values => push values.1
  | _, _, .peek depth, _ => peek depth
  | _, _, .exchange depth, _ => exchange depth
  | _, _, .gasLeft, _ => gasLeft
  | _, _, .charge, values => charge values.1
  | _, _, .chargeBase amount, _ => chargeBase amount
  | _, _, .returnGas, values => returnGas values.1
  | _, _, .burnGas, _ => burnGas
  | _, _, .programCounter, _ => programCounter
  | _, _, .immediate size, _ => immediate size
  | _, _, .jumpTo, values => jumpTo values.1
  | _, _, .openFrame, values => openFrame values.1
  | _, _, .closeFrame, _ => closeFrame
  | _, _, .runFrames, _ => frames

abbrev Program.run (controller : Controller) {scope : List Ty} {type : Ty} :
    Program scope type → Values scope → Exec type.Value
  | .result value, values => pure (value.eval values)
  | .exit reason, values => throw (reason.eval values)
  | .access _ action args, values => (action.apply (args.eval values)).toExec
  | .control operation args, values => controller operation (args.eval values)
  | .define _ value rest, values => rest.run controller (value.eval values, values)
  | .bind _ first rest, values =>
    first.run controller values >>= fun value => rest.run controller (value, values)
  | .branch condition ifTrue ifFalse, values =>
    (condition.eval values).choose (ifTrue.run controller values) (ifFalse.run controller values)
  | .forEach _ items body, values =>
    Evm.forEach (items.eval values) fun item => body.run controller (item, values)
  | .call _ body args, values => body.run controller (args.eval values)

end Ir
