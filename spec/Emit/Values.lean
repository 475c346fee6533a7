import Emit.Printer

/-! Printing `Ir.Expr`. -/
namespace Emit
open Ir Std

/-- A C++ expression, and how tightly it binds. -/
structure Code where
  text : Format
  precedence : Nat := 100
  deriving Inhabited

def precedenceOf (symbol : String) : Nat :=
  if ["*", "/", "%"].contains symbol then 5
  else if ["+", "-"].contains symbol then 4
  else if ["&&", "||"].contains symbol then 1
  else 2

def Code.atLeast (code : Code) (precedence : Nat) : Format :=
  if code.precedence < precedence then "(" ++ code.text ++ ")" else code.text

def printInfix (symbol : String) (left right : Code) : Code :=
  let level := precedenceOf symbol
  -- `&&` and `||` share a level, so that the one is always bracketed inside the other.
  let own := if symbol == "||" then 0 else level
  let leftChains := level > 2 || (level == 1 && left.precedence == own)
  let first := left.atLeast (if leftChains then own else level + 1)
  ⟨.group (first ++ s!" {symbol}" ++ .nest 4 (.line ++ right.atLeast (level + 1))) .fill, own⟩

def indexOf {scope : List Ty} {type : Ty} : Var scope type → Nat
  | .latest => 0
  | .earlier var => indexOf var + 1

mutual
/-- Whether a value is a plain one in every domain, being made of rules and enumerations alone. -/
def isPlain {scope : List Ty} {type : Ty} : Expr scope type → Bool
  | .primitive (parameters := [.rules]) (.field _) _ _ => true
  | .primitive (.infix _) _ args | .primitive .negation _ args | .primitive .unchanged _ args =>
    allPlain args
  | _ => isEnumeration type

def allPlain {scope types : List Ty} : Args scope types → Bool
  | .nil => true
  | .cons first rest => isPlain first && allPlain rest
end

/-- Brings a plain constant into the domain. Numbers and Booleans convert by themselves. -/
def liftConstant (type : Ty) (constant : Format) : Printer Format := do
  if type != .word && type != .address then return constant
  useDomain
  return (if type == .word then "d.word(" else "d.address(") ++ constant ++ ")"

def printConstant (origin : Origin) (type : Ty) (value : type.Value) : Printer Format := do
  let declared := match type with
    | .list _ => "std::array"
    | .address => "Word"
    | _ => typeName .plain type
  let head := s!"inline constexpr {declared} {shortName origin} ="
  let value ← literal type value
  let declaration : Format :=
    if type matches .list _ then head ++ " " ++ value ++ ";"
    else .group (head ++ .nest 4 (.line ++ value ++ ";"))
  return comment origin.doc ++ declaration

def printPrimitive (parameters : List Ty) (type : Ty) : Spelling → List Code → Printer Code
  | .infix symbol, [left, right] => return printInfix symbol left right
  | .negation, [operand] => return ⟨"!" ++ operand.atLeast 50, 50⟩
  | .unchanged, [operand] => return operand
  | .field name, [record] => return { text := record.text ++ "." ++ snakeCase name }
  | .function name, args => return { text := commaSeparated s!"{name}(" (args.map (·.text)) ")" }
  | .method name, args =>
    return { text := ← callMember name parameters (typeName .generic type) (args.map (·.text)) }
  | .record fields, args =>
    let entry (name : String) (arg : Code) : Format := s!"\n.{snakeCase name} = " ++ arg.text ++ ","
    let lines := Format.join (fields.zipWith entry args)
    return { text := typeName .generic type ++ "{" ++ lines ++ .nest (-4) "\n}" }
  | _, _ => throw "a primitive has the wrong number of arguments"

mutual
partial def printArgs {scope types : List Ty} (names : List String) :
    Args scope types → Printer (List Code)
  | .nil => return []
  | .cons first rest => return (← printExpr names first) :: (← printArgs names rest)

/-- Values are total and pure, so a `let` anywhere inside one may be emitted ahead of it. -/
partial def printExpr {scope : List Ty} {type : Ty} (names : List String) :
    Expr scope type → Printer Code
  | .var var => return { text := names[indexOf var]! }
  | .literal type value => return { text := ← liftConstant type (← literal type value) }
  | .constant type origin value => do
    require origin (printConstant origin type value) (isConstant := true)
    return { text := ← liftConstant type (qualifiedName origin) }
  | .primitive (parameters := parameters) spelling _ args => do
    printPrimitive parameters type spelling (← printArgs names args)
  | .select condition ifTrue ifFalse => do
    let args := [← printExpr names condition, ← printExpr names ifTrue, ← printExpr names ifFalse]
    let result := typeName .generic type
    return { text := ← callMember "select" [.bool, type, type] result (args.map (·.text)) }
  | .define (bound := bound) name value body => do
    printExpr ((← declareLocal name bound (← printExpr names value).text) :: names) body
  | .call (parameters := parameters) origin body args => do
    require origin (printFunction origin parameters (typeName .generic type) (printReturn · body))
    return { text := ← callFunction origin ((← printArgs names args).map (·.text)) }

partial def printReturn {scope : List Ty} {type : Ty} (names : List String)
    (value : Expr scope type) : Printer Unit := do
  if let .define (bound := bound) name value body := value then
    return ← printReturn ((← declareLocal name bound (← printExpr names value).text) :: names) body
  if let .select condition ifTrue ifFalse := value then
    if isPlain condition then
      let test := (← printExpr names condition).text
      emit (block ("if (" ++ test ++ ")") (← nested (printReturn names ifTrue)))
      return ← printReturn names ifFalse
  emit ("return " ++ (← printExpr names value).text ++ ";")
end

end Emit
