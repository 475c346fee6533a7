import Ir.Syntax

/-! How names, types, literals and comments look in C++. -/
namespace Emit
open Ir Std

def snakeCase (name : String) : String :=
  name.foldl (init := "") fun text c =>
    if !c.isUpper then text.push c
    else if text.isEmpty then text.push c.toLower
    else (text.push '_').push c.toLower

/-- `Gas.veryLow` is `gas::very_low`. -/
def qualifiedName (origin : Origin) : String := "::".intercalate (origin.path.map snakeCase)

def shortName (origin : Origin) : String := snakeCase (origin.path.getLastD "")

def headerOf (module : List String) : String := "/".intercalate (module.map snakeCase) ++ ".hpp"

/-- Whose values a piece of C++ holds: those of any domain, or plain ones that it owns. -/
inductive Flavour | generic | plain

def typeName (flavour : Flavour) (type : Ty) : String :=
  let ofDomain (generic plain : String) :=
    match flavour with | .generic => generic ++ "Of<D>" | .plain => plain
  match type with
  | .unit => "void"
  | .bool | .decision => ofDomain "Bool" "bool"
  | .nat => ofDomain "Nat" "Natural"
  | .word => ofDomain "Word" "Word"
  | .address => ofDomain "Address" "Address"
  | .bytes => ofDomain "Bytes" "Bytes"
  | .slot => "SlotOf<D>"
  | .message => "MessageOf<D>"
  | .transactionEnvironment => "TransactionEnvironmentOf<D>"
  | .blockEnvironment => "BlockEnvironmentOf<D>"
  | .exit => "Exit"
  | .callKind => "CallKind"
  | .fork => "Fork"
  | .modexpPricing => "ModexpPricing"
  | .difficultyRule => "DifficultyRule"
  | .rules => "Rules"
  | .transaction => "Transaction"
  | .accessEntry => "AccessEntry"
  | .authorization => "Authorization"
  | .log => "Log"
  | .withdrawal => "Withdrawal"
  | .header => "Header"
  | .list item =>
    match flavour with
    | .generic => if item == .word then "WordsOf<D>" else "auto"
    | .plain => s!"std::vector<{typeName .plain item}>"

def isEnumeration (type : Ty) : Bool :=
  [.exit, .callKind, .fork, .modexpPricing, .difficultyRule].contains type

/-- Whether a value is small enough to pass by copy. -/
def isSmall (type : Ty) : Bool := isEnumeration type || [.bool, .nat, .slot].contains type

def commaSeparated (opening : String) (items : List Format) (closing : String) : Format :=
  .group (opening ++ .nest 4 (.joinSep items ("," ++ .line)) ++ closing) .fill

def hex (number : Nat) : String := "0x" ++ String.ofList (Nat.toDigits 16 number)

def wordLiteral (number : Nat) : String :=
  if number ≤ 4096 then s!"{number}_w" else s!"{hex number}_w"

def enumerator {α : Type} [Repr α] (type : Ty) (value : α) : String :=
  s!"{typeName .plain type}::{snakeCase (((reprStr value).splitOn ".").getLastD "")}"

/-- A plain C++ constant. An address is written as its number. -/
def literal : (type : Ty) → type.Value → Except String Format
  | .bool, value => return toString value
  | .nat, value => if value < 2 ^ 64 then return s!"{value}_n" else throw s!"{value} is too large"
  | .word, value => return wordLiteral value.toNat
  | .address, value => return wordLiteral value.toNat
  | .exit, value => return enumerator .exit value
  | .callKind, value => return enumerator .callKind value
  | .fork, value => return enumerator .fork value
  | .modexpPricing, value => return enumerator .modexpPricing value
  | .difficultyRule, value => return enumerator .difficultyRule value
  | .list item, values =>
    let items := values.mapM (literal item)
    return "{" ++ .nest 4 ("\n" ++ .group (.joinSep (← items) ("," ++ .line)) .fill) ++ "}"
  | type, _ => throw s!"there is no literal of type {typeName .generic type}"

def comment (doc : String) : Format :=
  let lines := (doc.trimAscii.toString.splitOn "\n").filter (!·.isEmpty)
  .join (lines.map fun (row : String) => format s!"/// {row}\n")

def block (head : Format) (statements : List Format) : Format :=
  head ++ " {" ++ .nest 4 (.join (statements.map ("\n" ++ ·))) ++ "\n}"

/-- A whole header. `source` is what it is printed from. -/
def headerFile (source : String) (systemIncludes includes : List String) (parts : List Format) :
    String :=
  let includeLines (opening closing : String) (files : List String) :=
    if files.isEmpty then ""
    else String.join (files.map (s!"#include {opening}{·}{closing}\n")) ++ "\n"
  s!"// Printed from {source} by ./dev generate. Do not edit.\n#pragma once\n\n"
    ++ includeLines "<" ">" systemIncludes ++ includeLines "\"" "\"" includes
    ++ "namespace assay::generated {\n\n"
    ++ String.join (parts.map (·.pretty 100 ++ "\n\n"))
    ++ "}  // namespace assay::generated\n"

end Emit
