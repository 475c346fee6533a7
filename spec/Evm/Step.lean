import Evm.Frames
import Evm.Opcodes

/-!
The step function. EELS recurses into each child frame; here the frames are on an explicit stack,
so that every definition is total.
-/
namespace Evm

/-- What the current frame does next. -/
inductive Phase
  | entering
  | running
  | leaving (exit : Exit)
  /-- The outermost frame has been left, and is still open. -/
  | done (exit : Exit)

/-- The parts that `step` joins. The specification's own are `semantics`. -/
structure Semantics where
  /-- Indexed by opcode. -/
  table : Array (Option Instruction)
  beginFrame : Exec Unit
  finishFrame : Exec Unit
  leaveFrame : Exit → Exec Unit
  resumeCaller : Exit → Exec Unit

def tableOf (instructions : List Instruction) : Array (Option Instruction) :=
  (Array.range 256).map fun opcode => instructions.find? (·.opcode == opcode)

namespace Semantics
variable (semantics : Semantics)

/-- The instruction at `pc`, if the fork has it. Past the end of the code, that is STOP. -/
def fetch (context : Context) (pc : Nat) : Option Instruction :=
  let opcode := if h : pc < context.frame.code.size then context.frame.code[pc].toNat else 0
  (semantics.table.getD opcode none).filter (·.since.ctorIdx ≤ context.rules.fork.ctorIdx)

/-- EELS: `vm/interpreter.py`, the loop of `execute_code`. -/
def runInstruction : Exec Unit := do
  let pc := (← getRegisters).nextPc
  let some instruction := semantics.fetch (← get).context pc | throw .invalidOpcode
  modifyRegisters ({ · with pc, nextPc := pc + 1 + instruction.immediateSize })
  instruction.run

def leave (exit : Exit) : Exec Phase := do
  let exit ← try when (exit == .success) semantics.finishFrame; pure exit catch fault => pure fault
  semantics.leaveFrame exit
  if (← getMessage).depth == 0 then return .done exit
  semantics.resumeCaller exit
  return .running

def step (phase : Phase) : Exec Phase :=
  try
    match phase with
    | .entering => semantics.beginFrame; return .running
    | .running => semantics.runInstruction; return .running
    | .leaving exit => semantics.leave exit
    | .done exit => return .done exit
  catch exit => return if exit == .call then .entering else .leaving exit

def runSteps : Nat → Phase → Exec Exit
  | _, .done exit => return exit
  | 0, _ => throw .outOfFuel
  | fuel + 1, phase => do runSteps fuel (← semantics.step phase)

/--
Runs the frame that was just opened, and all that it calls, to its end. An instruction that does
not end its frame costs gas, and a frame takes three steps more, so the fuel is enough.
-/
def run : Exec Exit := do semantics.runSteps (4 * (← gasLeft) + 4) .entering

end Semantics

def semantics : Semantics :=
  { table := tableOf instructions, beginFrame, finishFrame, leaveFrame, resumeCaller }

def runFrames : Exec Exit := semantics.run

end Evm
