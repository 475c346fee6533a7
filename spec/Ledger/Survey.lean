import Ledger.Gates
import Proofs
import Term

/-! Reads what is proved and what is assumed out of Lean's environment, and applies the gates. -/
namespace Ledger
open Lean

inductive Status | proved | checked | trusted
  deriving ToExpr, BEq

structure Entry where
  status : Status
  claim : String
  /-- A theorem, a test, or the names that are trusted. -/
  evidence : String
  deriving ToExpr

structure Survey where
  theorems : List Entry
  axioms : List String
  debt : List String
  /-- The instructions whose IR a headline theorem speaks of. -/
  provedInstructions : List String
  /-- The primitives that the IR uses, apart from the oracles. -/
  primitives : List String
  oracles : List String
  deriving ToExpr

def headlineTheorems (env : Environment) : List Name :=
  (declarationsOf env (· == `Proofs.Headline)).toList.filterMap fun declaration =>
    if declaration.isTheorem && !declaration.name.isInternalDetail then declaration.name else none

def describeTheorem (name : Name) : MetaM (Nat × Entry) := do
  let some doc ← findDocString? (← getEnv) name | throwError "{name} does not say what it claims"
  let line := (← findDeclarationRanges? name).elim 0 (·.range.pos.line)
  let claim := doc.trimAscii.toString.replace "\n" " "
  return (line, { status := .proved, claim, evidence := toString name })

def takeSurvey : MetaM Survey := do
  let env ← getEnv
  let complaints := (← axiomComplaints (declarationsOf env isOurs))
    ++ escapeComplaints env (declarationsOf env (·.getRoot == `Evm)) ++ independenceComplaints env
  unless complaints.isEmpty do throwError ("\n".intercalate complaints.toList)

  let headline := headlineTheorems env
  let printed := (declarationsOf env (· == `Ir.Programs)).filter fun declaration =>
    (`Ir.Of).isPrefixOf declaration.name && !declaration.name.isInternalDetail
  let rewrites := (declarationsOf env (·.getRoot == `Term)).filter (·.type.isConstOf ``Term.Rule)
  let debt := unproved env ((printed ++ rewrites).toList.map (·.name)) headline
  let used := printed.flatMap (·.value!.getUsedConstants) ++
    (← getConstInfo ``Ir.checked).value!.getUsedConstants
  let primitives := declarationsOf env fun module =>
    (`Evm.Primitive).isPrefixOf module && module != `Evm.Primitive.Oracle
  let sorted (names : List Name) := (names.map toString).eraseDups.mergeSort
  return {
    theorems := ((← headline.mapM describeTheorem).mergeSort (·.1 ≤ ·.1)).map (·.2)
    axioms := sorted (← headline.flatMapM fun name => return (← collectAxioms name).toList)
    debt := sorted debt
    provedInstructions := printed.toList.filterMap fun declaration =>
      let name := declaration.name
      if name.getPrefix == `Ir.Of.Opcode && !debt.contains name then name.getString! else none
    primitives := sorted (((primitives.filter (!·.type.isSort)).toList.map (·.name))
      |>.filter used.contains |>.map (·.replacePrefix `Evm .anonymous))
    oracles := sorted (getStructureFields env ``Evm.Oracles).toList }

elab "survey%" : term => return toExpr (← takeSurvey)

def survey : Survey := survey%

end Ledger
