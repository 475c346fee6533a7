import Evm.Gas

/-! EELS: `vm/instructions/stack.py` and `control_flow.py`. -/
namespace Evm.Op

/-- EELS: `pop`. -/
def discard : Exec Unit := do
  let _ ← pop
  chargeBase Gas.base

def push0 : Exec Unit := do
  chargeBase Gas.base
  push 0

def pushN (size : Nat) : Exec Unit := do
  chargeBase Gas.veryLow
  let value ← immediate size
  push value

def dupN (depth : Nat) : Exec Unit := do
  chargeBase Gas.veryLow
  let value ← peek depth
  push value

def swapN (depth : Nat) : Exec Unit := do
  chargeBase Gas.veryLow
  exchange depth

def stop : Exec Unit := throw .success

/-- What 0xfe does, and every opcode that the fork lacks. -/
def invalid : Exec Unit := throw .invalidOpcode

def jump : Exec Unit := do
  let destination ← pop
  chargeBase Gas.mid
  jumpTo destination

def jumpi : Exec Unit := do
  let destination ← pop
  let condition ← pop
  chargeBase Gas.high
  when (condition != 0) (jumpTo destination)

def jumpdest : Exec Unit := chargeBase Gas.jumpDestination

def pc : Exec Unit := do
  chargeBase Gas.base
  let position ← programCounter
  push position

/-- EELS: `gas_left`. -/
def gas : Exec Unit := do
  chargeBase Gas.base
  let left ← gasLeft
  push (Word.ofNat left)

end Evm.Op
