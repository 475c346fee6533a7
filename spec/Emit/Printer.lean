import Emit.Text

/-! The state of the printer: what it has printed, and the function that it is in. -/
namespace Emit
open Ir Std

/-- A printed function or constant. -/
structure Definition where
  origin : Origin
  isConstant : Bool
  text : Format
  /-- The modules whose definitions it uses. -/
  uses : List (List String)

structure Locals where
  statements : Array Format := #[]
  names : List String := []
  uses : List (List String) := []
  usesDomain : Bool := false

structure State where
  definitions : Array Definition := #[]
  /-- The signature of each member that a domain must have. -/
  members : List String := []
  locals : Locals := {}

/-- Reads the names that no variable may take. -/
abbrev Printer := ReaderT (List String) (StateT State (Except String))

def modifyLocals (change : Locals → Locals) : Printer Unit :=
  modify fun state => { state with locals := change state.locals }

def emit (statement : Format) : Printer Unit :=
  modifyLocals fun locals => { locals with statements := locals.statements.push statement }

/-- The statements that `action` emits, as a scope of their own. -/
def nested (action : Printer Unit) : Printer (List Format) := do
  let outer := (← get).locals
  modifyLocals ({ · with statements := #[] })
  action
  let inner := (← get).locals.statements
  modifyLocals ({ · with statements := outer.statements, names := outer.names })
  return inner.toList

def freshName (wanted : String) : Printer String := do
  let taken := (← read) ++ (← get).locals.names
  let base := snakeCase wanted
  let candidates := base :: s!"the_{base}" :: (List.range' 2 8).map (s!"{base}_{·}")
  let some name := candidates.find? (!taken.contains ·) | throw s!"too many variables named {base}"
  modifyLocals fun locals => { locals with names := name :: locals.names }
  return name

def useDomain : Printer Unit := modifyLocals ({ · with usesDomain := true })

/-- Notes a member that every domain needs. -/
def noteMember (signature : String) : Printer Unit := do
  useDomain
  modify fun state => { state with members := state.members.insert signature }

def callMember (name : String) (parameters : List Ty) (result : String) (args : List Format) :
    Printer Format := do
  let shown := ", ".intercalate (parameters.map (typeName .generic))
  noteMember s!"{snakeCase name}({shown}) -> {result}"
  return commaSeparated s!"d.{snakeCase name}(" args ")"

/-- Prints a definition unless that has been done, and notes that the present one uses it. -/
def require (origin : Origin) (print : Printer Format) (isConstant := false) : Printer Unit := do
  let name := qualifiedName origin
  unless (← get).definitions.any (qualifiedName ·.origin == name) do
    let outer := (← get).locals
    modifyLocals fun _ => {}
    let text ← print
    modify fun state => { state with
      definitions :=
        state.definitions.push { origin, isConstant, text, uses := state.locals.uses }
      locals := outer }
  modifyLocals fun locals => { locals with uses := locals.uses.insert origin.module }

/-- Prints a function over a domain; `body` emits its statements, given its parameters' names. -/
def printFunction (origin : Origin) (parameters : List Ty) (result : String)
    (body : List String → Printer Unit) : Printer Format := do
  let names ← origin.parameters.mapM freshName
  let statements ← nested (body names)
  let declare (name : String) (type : Ty) : Format :=
    let shown := typeName .generic type
    if isSmall type then s!"{shown} {name}" else s!"const {shown}& {name}"
  let domain := if (← get).locals.usesDomain then "D& d" else "D& /*d*/"
  let head :=
    commaSeparated s!"{result} {shortName origin}(" (domain :: names.zipWith declare parameters) ")"
  return comment origin.doc ++ "template <class D>\n" ++ block head statements

def callFunction (origin : Origin) (args : List Format) : Printer Format := do
  useDomain
  return commaSeparated s!"{shortName origin}(" ("d" :: args) ")"

/-- Emits `const auto name = value;`, and gives the name that it chose. -/
def declareLocal (wanted : String) (type : Ty) (value : Format) : Printer String := do
  let name ← freshName wanted
  let isCopied := isSmall type || [.word, .address, .bytes].contains type
  let declared := if isCopied then "const auto" else "const auto&"
  emit (.group (s!"{declared} {name} =" ++ .nest 4 (.line ++ value ++ ";")))
  return name

end Emit
