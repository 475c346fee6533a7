import Emit.Files
import Ledger.GateTests
import Ledger.Render

/-!
`lake env lean --run Ledger.lean HEADER PAGE`, in `spec/`, applies the gates that read files and
writes the ledger. Those on axioms and escapes have passed if this has been built.
-/
namespace Ledger

def evidenceComplaints : IO (List String) :=
  checks.filterMapM fun check => do
    if (← IO.FS.readFile (".." / check.file)).contains check.marker then return none
    return s!"{check.file} no longer has {check.marker}, which the ledger cites"

def debtComplaints : IO (List String) := do
  let allowed := (← IO.FS.readFile "proof-debt").trimAscii.toString
  if allowed == toString survey.debt.length then return []
  return [s!"spec/proof-debt says {allowed}, but no theorem covers these: {survey.debt}"]

end Ledger

open Ledger in
def main (args : List String) : IO Unit := do
  let [headerPath, pagePath] := args
    | throw (.userError "usage: lean --run Ledger.lean HEADER PAGE")
  let complaints := (← unimportedFiles ".").toList ++ (← evidenceComplaints) ++ (← debtComplaints)
  unless complaints.isEmpty do throw (.userError ("\n".intercalate complaints))
  Emit.writeIfChanged headerPath header
  Emit.writeIfChanged pagePath page
