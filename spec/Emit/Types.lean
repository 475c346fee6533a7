import Emit.Describe
import Emit.Text

/-! The headers that hold types: exits, rules, the environment and the records. -/
namespace Emit
open Ir Std Evm

/-- An `enum class`, and a function that names its values. -/
def printEnumeration (enumeration : Enumeration) : List Format :=
  let cases := enumeration.cases.map snakeCase
  let type := enumeration.name
  let names := commaSeparated "constexpr std::array names = {" (cases.map (s!"\"{·}\"")) "};"
  [comment enumeration.doc ++ block s!"enum class {type} : uint8_t" (cases.map (s!"{·},")) ++ ";",
   block s!"constexpr std::string_view name_of({type} value)"
     [names, "return names[static_cast<size_t>(value)];"]]

def printRecord (flavour : Flavour) (record : Record) : Format :=
  let member (field : Field) :=
    comment field.doc ++ s!"{typeName flavour field.type} {snakeCase field.name}\{};"
  let head := match flavour with | .generic => "template <class D>\n" | .plain => ""
  comment record.doc ++ head ++ block s!"struct {record.name}" (record.fields.map member) ++ ";"

def enumerationIncludes : List String := ["array", "cstddef", "cstdint", "string_view"]

def exitHeader : String :=
  let exit := enumeration% Exit
  let doc := exit.doc ++ "\n`none` means that the action came to its end."
  headerFile "spec/Evm/Exit.lean" enumerationIncludes []
    (printEnumeration { exit with doc, cases := "none" :: exit.cases })

/-- A function that builds the rules of a fork from those of the one before. -/
def printDelta (previous : Option Rules) (rules : Rules) : Except String Format := do
  let printFields (rules : Rules) := (field_values% rules).mapM fun field =>
    return s!"rules.{snakeCase field.name} = {← literal field.type field.value};"
  let functionName (rules : Rules) := ((enumerator .fork rules.fork).drop 6).toString ++ "_rules"
  let inherited := (← previous.mapM printFields).getD []
  let changes := (← printFields rules).filter (!inherited.contains ·)
  let start := previous.elim "Rules rules;" (s!"Rules rules = {functionName ·}();")
  return block s!"constexpr Rules {functionName rules}()"
    ((start :: changes ++ ["return rules;"]).map format)

def rulesHeader : Except String String := do
  let deltas ← ((none :: Rules.all.map some).zip Rules.all).mapM fun (previous, rules) =>
    printDelta previous rules
  let calls := (enumeration% Fork).cases.map fun fork => format s!"{snakeCase fork}_rules()"
  let enumerations := [enumeration% Fork, enumeration% ModexpPricing, enumeration% DifficultyRule]
  return headerFile "spec/Evm/Rules.lean" enumerationIncludes ["base/natural.hpp"] <|
    enumerations.flatMap printEnumeration ++ [printRecord .plain (record% Rules)] ++ deltas ++ [
      commaSeparated "inline constexpr std::array all_rules = {" calls "};",
      block "constexpr const Rules& rules_of(Fork fork)"
        ["return all_rules[static_cast<size_t>(fork)];"]]

def recordsHeader : String :=
  headerFile "spec/Evm/Records.lean" ["vector"]
    ["base/bytes.hpp", "base/natural.hpp", "base/word.hpp"] <|
    [record% AccessEntry, record% Authorization, record% Transaction, record% Log,
     record% Withdrawal, record% Header].map (printRecord .plain)

def domainHeader : String :=
  let types := ["Bool", "Nat", "Word", "Words", "Address", "Bytes", "Slot", "Message",
    "TransactionEnvironment", "BlockEnvironment"]
  let aliases := types.map fun type => s!"template <class D>\nusing {type}Of = D::{type};"
  let records := [record% Message, record% TransactionEnvironment, record% BlockEnvironment]
  let tryMacro := "/// Passes on the exit of an action, if it has one.\n\
    #define ASSAY_TRY(action) \\\n    \
    if (const auto exit_ = (action); exit_ != ::assay::generated::Exit::none) \\\n    \
    return exit_"
  headerFile "spec/Evm/Environment.lean" enumerationIncludes
    ["generated/exit.hpp", "generated/records.hpp", "generated/rules.hpp"] <|
    [format ("\n".intercalate aliases), format tryMacro] ++ printEnumeration (enumeration% CallKind)
      ++ records.map (printRecord .generic)

end Emit
