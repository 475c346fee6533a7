import Evm.Machine

/-!
The IR: typed, first-order trees with de Bruijn variables. It has no functions as values and no
recursion, so it prints to straight C++; each leaf is one primitive of the specification.
-/
namespace Ir
open Evm

inductive Ty
  | unit | bool | decision | nat | word | address | bytes | slot
  | exit | callKind | fork | modexpPricing | difficultyRule
  | rules | message | transactionEnvironment | blockEnvironment
  | transaction | accessEntry | authorization | log | withdrawal | header
  | list (item : Ty)
  deriving DecidableEq, Inhabited

/-- The condition of an `if`, with the way to decide it. C++ does not tell it from a `Bool`. -/
structure Decision where
  holds : Prop
  procedure : Decidable holds

@[reducible] def Ty.Value : Ty → Type
  | .unit => Unit
  | .bool => Bool
  | .decision => Decision
  | .nat => Nat
  | .word => Word
  | .address => Address
  | .bytes => Bytes
  | .slot => Slot
  | .exit => Exit
  | .callKind => CallKind
  | .fork => Fork
  | .modexpPricing => ModexpPricing
  | .difficultyRule => DifficultyRule
  | .rules => Rules
  | .message => Message
  | .transactionEnvironment => TransactionEnvironment
  | .blockEnvironment => BlockEnvironment
  | .transaction => Transaction
  | .accessEntry => AccessEntry
  | .authorization => Authorization
  | .log => Log
  | .withdrawal => Withdrawal
  | .header => Header
  | .list item => List item.Value

@[reducible] def Curried : List Ty → Type → Type
  | [], result => result
  | parameter :: rest, result => parameter.Value → Curried rest result

/-- How a primitive is written in C++. -/
inductive Spelling
  /-- `a + b` -/
  | infix (symbol : String)
  /-- `!a` -/
  | negation
  /-- `min(a, b)` -/
  | function (name : String)
  /-- `d.add(a, b)` -/
  | method (name : String)
  /-- `a.caller` -/
  | field (name : String)
  /-- `Message{.caller = a, ...}` -/
  | record (fields : List String)
  /-- `a`: between `Bool` and `Decision` -/
  | unchanged

/-- Where a definition stands in the specification. Only the printer reads this. -/
structure Origin where
  /-- The name, less the leading `Evm`. -/
  path : List String
  module : List String
  line : Nat
  doc : String
  parameters : List String
  deriving Inhabited

inductive Var : List Ty → Ty → Type
  | latest {scope type} : Var (type :: scope) type
  | earlier {scope type other} : Var scope type → Var (other :: scope) type

mutual
/-- A value, computed with no effect. -/
inductive Expr : List Ty → Ty → Type
  | var {scope type} : Var scope type → Expr scope type
  | literal {scope} (type : Ty) (value : type.Value) : Expr scope type
  | constant {scope} (type : Ty) (origin : Origin) (value : type.Value) : Expr scope type
  | primitive {scope parameters type} (spelling : Spelling)
      (function : Curried parameters type.Value) : Args scope parameters → Expr scope type
  | select {scope type} : Expr scope .decision → Expr scope type → Expr scope type → Expr scope type
  | define {scope bound type} (name : String) :
      Expr scope bound → Expr (bound :: scope) type → Expr scope type
  | call {scope parameters type} (origin : Origin) (body : Expr parameters type) :
      Args scope parameters → Expr scope type

inductive Args : List Ty → List Ty → Type
  | nil {scope} : Args scope []
  | cons {scope type rest} : Expr scope type → Args scope rest → Args scope (type :: rest)
end

/-- The primitives of `Evm/Primitive/Control.lean`, and running a frame to its end. -/
inductive Control : List Ty → Ty → Type
  | pop : Control [] .word
  | popMany (count : Nat) : Control [] (.list .word)
  | push : Control [.word] .unit
  | peek (depth : Nat) : Control [] .word
  | exchange (depth : Nat) : Control [] .unit
  | gasLeft : Control [] .nat
  | charge : Control [.nat] .unit
  | chargeBase (amount : Nat) : Control [] .unit
  | returnGas : Control [.nat] .unit
  | burnGas : Control [] .unit
  | programCounter : Control [] .word
  | immediate (size : Nat) : Control [] .word
  | jumpTo : Control [.word] .unit
  | openFrame : Control [.message] .unit
  | closeFrame : Control [] .unit
  | runFrames : Control [] .exit

/-- An action. A name is empty where nothing uses the value that it binds. -/
inductive Program : List Ty → Ty → Type
  | result {scope type} : Expr scope type → Program scope type
  | exit {scope type} : Expr scope .exit → Program scope type
  | access {scope parameters type} (name : String)
      (action : Curried parameters (Access type.Value)) : Args scope parameters → Program scope type
  | control {scope parameters type} :
      Control parameters type → Args scope parameters → Program scope type
  | define {scope bound type} (name : String) :
      Expr scope bound → Program (bound :: scope) type → Program scope type
  | bind {scope bound type} (name : String) :
      Program scope bound → Program (bound :: scope) type → Program scope type
  | branch {scope type} :
      Expr scope .decision → Program scope type → Program scope type → Program scope type
  | forEach {scope item} (name : String) :
      Expr scope (.list item) → Program (item :: scope) .unit → Program scope .unit
  | call {scope parameters type} (origin : Origin) (body : Program parameters type) :
      Args scope parameters → Program scope type

end Ir
