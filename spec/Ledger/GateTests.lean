import Ledger.Gates

/-! Each gate refuses what it is there to refuse. -/
namespace Ledger.Tests
open Lean

partial def looping (n : Nat) : Nat := looping (n + 1)
unsafe def reckless : Nat := 0
def other : Nat := 1
@[implemented_by other] def twoFaced : Nat := 0
@[extern "assay_absent"] def foreign (n : Nat) : Nat := n
def plain : Nat := 0
theorem classical (p : Prop) : p ∨ ¬p := Classical.em p

def expect (what : String) (holds : Bool) : CoreM Unit := unless holds do throwError what

run_meta do
  for name in [``looping, ``reckless, ``twoFaced, ``foreign, ``plain] do
    let complaints := escapeComplaints (← getEnv) #[← getConstInfo name]
    expect s!"the gate on escapes misjudges {name}" (complaints.isEmpty == (name == ``plain))

run_meta withoutModifyingEnv do
  let claim := mkConst ``False
  addDecl (.axiomDecl { name := `assumed, levelParams := [], type := claim, isUnsafe := false })
  let value := mkConst `assumed
  addDecl (.thmDecl { name := `derived, levelParams := [], type := claim, value })
  for (name, count) in [(`derived, 1), (``sorryAx, 1), (``classical, 0)] do
    let complaints ← axiomComplaints #[← getConstInfo name]
    expect s!"the allow-list misjudges {name}" (complaints.size == count)

run_meta do
  expect "debt goes unnoticed" (unproved (← getEnv) [``plain, ``other] [``plain] == [``other])

run_meta IO.FS.withTempDir fun folder => do
  IO.FS.writeFile (folder / "lakefile.toml") "name = \"Root\""
  for (name, text) in [("Root", "import Used"), ("Used", ""), ("Stray", "import Used")] do
    IO.FS.writeFile (folder / s!"{name}.lean") text
  expect "a stray file goes unnoticed" ((← unimportedFiles folder) == #["nothing imports Stray"])

end Ledger.Tests
