import Runner.Serve
import Runner.StateTest

/-! `assay-spec`: the specification as a program. `Runner/CMakeLists.txt` links it. -/
namespace Runner

def usage : String :=
  "usage: assay-spec statetest [--every N] [--skip TEXT]... [--fail-fast] FILES|FOLDERS...\n" ++
  "       assay-spec serve"

def parseSelection (selection : Selection) : List String → Except String Selection
  | [] => if selection.paths.isEmpty then throw usage else pure selection
  | "--every" :: count :: rest => do
    let some (every + 1) := count.toNat? | throw "--every needs a number, 1 or more"
    parseSelection { selection with every := every + 1 } rest
  | "--skip" :: text :: rest =>
    parseSelection { selection with skip := text :: selection.skip } rest
  | "--fail-fast" :: rest => parseSelection { selection with failFast := true } rest
  | path :: rest =>
    if path.startsWith "-" then throw usage
    else parseSelection { selection with paths := selection.paths.push path } rest

def run : List String → IO UInt32
  | ["serve"] => do serve; return 0
  | "statetest" :: rest => do runStateTests (← IO.ofExcept (parseSelection {} rest))
  | _ => throw (IO.userError usage)

end Runner

def main (arguments : List String) : IO UInt32 :=
  try Runner.run arguments catch error => do IO.eprintln s!"error: {error}"; return 2
