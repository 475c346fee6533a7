import Emit.Text
import Ledger.Claims

/-! The ledger as a page of the manual, and as a table for `assay ledger`. -/
namespace Ledger
open Evm Emit

def Status.name : Status → String
  | .proved => "proved" | .checked => "checked" | .trusted => "trusted"

def forkName (fork : Fork) : String := ((reprStr fork).splitOn ".").getLastD "" |>.capitalize

def forks : List Fork := Rules.all.map (·.fork)

/-- One mark for each fork: `P` proved, `?` not proved, `-` not in that fork. -/
def coverageOf (instruction : Instruction) : String :=
  let mark := if survey.provedInstructions.contains instruction.name then 'P' else '?'
  .ofList (forks.map fun fork => if instruction.since.ctorIdx ≤ fork.ctorIdx then mark else '-')

def sortedInstructions : List Instruction := instructions.mergeSort (·.opcode ≤ ·.opcode)

def tableRow (cells : List String) : String := s!"| {" | ".intercalate cells} |\n"

def table (heads : List String) (rows : List (List String)) : String :=
  String.join ((heads :: heads.map (fun _ => "---") :: rows).map tableRow)

def page : String :=
  let claims (status : Status) (head : String) :=
    table ["Claim", head] ((entries.filter (·.status == status)).map fun entry =>
      [entry.claim, s!"`{entry.evidence}`"])
  let marks := (sortedInstructions.map coverageOf).eraseDups.mergeSort (· ≥ ·)
  let column (fork : Nat) := marks.map fun row => toString (row.toList.getD fork ' ')
  let groups := marks.zipIdx.map fun (row, index) =>
    let names := (sortedInstructions.filter (coverageOf · == row)).map (·.name)
    [toString (index + 1), ", ".intercalate names]
  let matrix := forks.zipIdx.map fun (fork, index) => forkName fork :: column index
  s!"\
<!-- Printed from the Lean environment by ./dev generate. Do not edit. -->
# What is proved, checked and trusted

`assay ledger` prints the same for the build that you run. The statements of the theorems are in
[`spec/Proofs/Headline.lean`](../spec/Proofs/Headline.lean).

## Proved

{claims .proved "Theorem"}
Proof debt, the printed functions and rules that no theorem above covers: {survey.debt.length}.

## Checked

{claims .checked "Test or runtime check"}
## Trusted

{claims .trusted "By name"}
## Coverage

`P`: the instructions of the group are proved equal to the specification on that fork. `-`: the fork
lacks them. `?`: they are not proved.

{table ("Fork" :: groups.map (·.headD "")) matrix}
{table ["Group", "Instructions"] groups}"

def header : String :=
  let array (type name : String) (rows : List String) : Std.Format :=
    s!"inline constexpr {type} {name}[] = \{\n{String.join (rows.map (s!"    {·},\n"))}};"
  let fields (texts : List String) := "{" ++ ", ".intercalate (texts.map String.quote) ++ "}"
  headerFile "spec/Ledger" ["cstddef", "string_view"] [] [
    "struct LedgerEntry {\n    std::string_view status, claim, evidence;\n};",
    "/// One mark for each of ledger_forks: P proved, ? not proved, - not in that fork.\n\
      struct Coverage {\n    std::string_view instruction, marks;\n};",
    s!"inline constexpr size_t proof_debt = {survey.debt.length};",
    array "LedgerEntry" "ledger_entries"
      (entries.map fun entry => fields [entry.status.name, entry.claim, entry.evidence]),
    array "std::string_view" "ledger_forks" (forks.map (forkName · |>.quote)),
    array "Coverage" "ledger_coverage"
      (sortedInstructions.map fun instruction => fields [instruction.name, coverageOf instruction])]

end Ledger
