import Emit.Values
import Ir.Shape

/-!
Printing `Ir.Program`. A function that may exit returns an `Exit`, which is `Exit::none` if it did
not. The stack is not checked and base gas is not charged: the opcode table has what a caller needs
to do both beforehand.
-/
namespace Emit
open Ir Std

/-- What happens to the result of an action. -/
inductive Position
  /-- It is dropped, and other statements follow. -/
  | statement
  /-- The function ends with it, and returns an `Exit`. -/
  | lastOfExiting
  /-- The function ends with it, and returns it. -/
  | last
  deriving DecidableEq

def controlName {parameters : List Ty} {type : Ty} : Control parameters type → String × List Nat
  | .pop => ("pop", [])
  | .popMany count => ("popMany", [count])
  | .push => ("push", [])
  | .peek depth => ("peek", [depth])
  | .exchange depth => ("exchange", [depth])
  | .gasLeft => ("gasLeft", [])
  | .charge => ("charge", [])
  | .chargeBase amount => ("chargeBase", [amount])
  | .returnGas => ("returnGas", [])
  | .burnGas => ("burnGas", [])
  | .programCounter => ("programCounter", [])
  | .immediate size => ("immediate", [size])
  | .jumpTo => ("jumpTo", [])
  | .openFrame => ("openFrame", [])
  | .closeFrame => ("closeFrame", [])
  | .runFrames => ("runFrames", [])

def resultName {scope : List Ty} {type : Ty} (action : Program scope type) : Printer String := do
  if !action.shape.mayExit then return typeName .generic type
  if type != .unit then throw "an action that may exit cannot also give a value"
  return "Exit"

def isNothing {scope : List Ty} {type : Ty} : Program scope type → Bool
  | .result _ => type == .unit
  | .control (.chargeBase _) _ => true
  | _ => false

def printTest {scope : List Ty} (names : List String) (condition : Expr scope .decision) :
    Printer Format := do
  let test := (← printExpr names condition).text
  let test ← if isPlain condition then pure test else callMember "branch" [.bool] "bool" [test]
  return "if (" ++ test ++ ")"

/-- An `if` with one short statement stands on one line. -/
def conditional (test : Format) : List Format → Format
  | [statement] =>
    let oneLine := test ++ " " ++ statement
    let text := oneLine.pretty 1000
    if text.length ≤ 88 && !text.contains '\n' then text else block test [statement]
  | statements => block test statements

mutual
/-- The C++ call for an action that is a single call. -/
partial def printCall {scope : List Ty} {type : Ty} (names : List String)
    (action : Program scope type) : Printer Format := do
  let texts {types : List Ty} (args : Args scope types) : Printer (List Format) :=
    return (← printArgs names args).map (·.text)
  let result ← resultName action
  match action with
  | .access (parameters := parameters) name _ args =>
    callMember name parameters result (← texts args)
  | .control (parameters := parameters) operation args =>
    let (name, operands) := controlName operation
    if operands.isEmpty then callMember name parameters result (← texts args)
    else
      noteMember s!"{snakeCase name}(size_t) -> {result}"
      return commaSeparated s!"d.{snakeCase name}(" (operands.map format) ")"
  | .call origin body args =>
    requireRoutine origin body
    callFunction origin (← texts args)
  | _ => throw "only a call can give a value to a variable"

/-- Prints an action if it is a loop, and says whether it was. -/
partial def printLoop {scope : List Ty} (names : List String) :
    {type : Ty} → Program scope type → Printer Bool
  | _, .forEach (item := item) name items body => do
    let range := (← printExpr names items).text
    let outerNames := (← get).locals.names
    let isConstant := items matches .constant ..
    let element ← freshName (if isConstant then "constant" else name)
    let turn ← nested do
      let name ←
        if isConstant then declareLocal name item (← liftConstant item element) else pure element
      printAction (name :: names) .statement body
    modifyLocals ({ · with names := outerNames })
    emit (block (s!"for (const auto& {element} : " ++ range ++ ")") turn)
    return true
  | _, _ => return false

partial def printAction {scope : List Ty} {type : Ty} (names : List String) (position : Position)
    (action : Program scope type) : Printer Unit := do
  let finish := if position == .lastOfExiting then emit "return Exit::none;" else pure ()
  if isNothing action then return ← finish
  match action with
  | .result value => if position == .last then printReturn names value
  | .exit reason => emit ("return " ++ (← printExpr names reason).text ++ ";")
  | .define (bound := bound) name value rest =>
    if name.isEmpty then return ← printAction ("" :: names) position rest
    printAction ((← declareLocal name bound (← printExpr names value).text) :: names) position rest
  | .bind (bound := bound) name first rest =>
    let name ←
      if name.isEmpty then printAction names .statement first; pure name
      else declareLocal name bound (← printCall names first)
    printAction (name :: names) position rest
  | .branch condition ifTrue ifFalse =>
    let test ← printTest names condition
    let mustReturn := position == .lastOfExiting || (position == .last && type != .unit)
    if isNothing ifFalse then
      emit (conditional test (← nested (printAction names .statement ifTrue)))
      finish
    else if mustReturn then
      emit (conditional test (← nested (printAction names position ifTrue)))
      printAction names position ifFalse
    else
      let first := block test (← nested (printAction names position ifTrue))
      emit (block (first ++ " else") (← nested (printAction names position ifFalse)))
  | _ =>
    if ← printLoop names action then return ← finish
    let call ← printCall names action
    let mayExit := action.shape.mayExit
    if (mayExit && position == .lastOfExiting) || (position == .last && type != .unit) then
      emit ("return " ++ call ++ ";")
    else
      emit (if mayExit then "ASSAY_TRY(" ++ call ++ ");" else call ++ ";")
      finish

/-- Prints a routine and all that it calls. A handler always returns an `Exit`. -/
partial def requireRoutine {parameters : List Ty} {type : Ty} (origin : Origin)
    (body : Program parameters type) (isHandler := false) : Printer Unit := do
  let exits := isHandler || body.shape.mayExit
  let result ← if isHandler then pure "Exit" else resultName body
  require origin <| printFunction origin parameters result fun names =>
    printAction names (if exits then .lastOfExiting else .last) body
end

end Emit
