import Ir.Semantics
import Ir.Shape

/-!
How the printed code is run: one check of gas and the stack for a whole basic block, and then its
handlers, which check neither.
-/
namespace Ir
open Evm

/-- The control primitives as the printer writes them. -/
def unchecked : Controller
  | _, _, .pop, _ => do
    let stack := (← getRegisters).stack
    setStack stack.tail
    return stack.headD 0
  | _, _, .popMany count, _ => do
    let stack := (← getRegisters).stack
    setStack (stack.drop count)
    return stack.take count
  | _, _, .push, values => do setStack (values.1 :: (← getRegisters).stack)
  | _, _, .peek depth, _ => return (← getRegisters).stack.getD depth 0
  | _, _, .exchange depth, _ => do
    let stack := (← getRegisters).stack
    setStack ((stack.set 0 (stack.getD depth 0)).set depth (stack.getD 0 0))
  | _, _, .chargeBase _, _ => pure ()
  | _, _, operation, values => insideFrame operation values

/-- An instruction of the specification with its IR. -/
structure Handler where
  instruction : Instruction
  body : Program [] .unit

def allHandlers : List Handler := Evm.instructions.zipWith (⟨·, ·.2⟩) handlers

def Handler.run (controller : Controller) (handler : Handler) : Exec Unit := do
  modifyRegisters fun registers => { registers with
    pc := registers.nextPc, nextPc := registers.nextPc + 1 + handler.instruction.immediateSize }
  handler.body.run controller ()

/-- Runs handlers one after another, with no dispatch or check between them. -/
def runFused (controller : Controller) : List Handler → Exec Unit
  | [] => pure ()
  | handler :: rest => do handler.run controller; runFused controller rest

def shapeOf : List Handler → Shape
  | [] => {}
  | [handler] => handler.body.shape
  | handler :: rest => handler.body.shape.andThen (shapeOf rest)

def checkBlock (shape : Shape) : Exec Unit := do
  let height := (← getRegisters).stack.length
  if height < shape.stackNeed then throw .stackUnderflow
  if height + shape.stackGrowth > stackLimit then throw .stackOverflow
  charge shape.baseGas

/-- A block whose instructions are grouped, in any way, into fused sequences. -/
def runBlock (sequences : List (List Handler)) : Exec Unit := do
  checkBlock (shapeOf sequences.flatten)
  sequences.forM (runFused unchecked)

/-- The code holds these instructions from `pc` on, and none but the last ends a block. -/
inductive BlockAt (context : Context) : Nat → List Handler → Prop
  | nil {pc} : BlockAt context pc []
  | cons {pc handler rest} :
      handler ∈ allHandlers →
      Evm.semantics.fetch context pc = some handler.instruction →
      (rest ≠ [] → handler.body.shape.endsBlock = false) →
      BlockAt context (pc + 1 + handler.instruction.immediateSize) rest →
      BlockAt context pc (handler :: rest)

/-- The specification's next `count` instructions. -/
def runInstructions : (count : Nat) → Exec Unit
  | 0 => pure ()
  | count + 1 => do Evm.semantics.runInstruction; runInstructions count

abbrev Outcome (α : Type) := EStateM.Result Exit Machine α

def Faults {α : Type} : Outcome α → Prop
  | .ok .. => False
  | .error exit _ => isFault exit

/-- The same result and machine, or a fault on both sides, after which the frame is undone. -/
def SameUpToFault {α : Type} (one other : Outcome α) : Prop :=
  one = other ∨ (Faults one ∧ Faults other)

end Ir
