import Evm.Machine

/-! The primitives that use the registers: the stack, gas, the program counter and frames. -/
namespace Evm

def getRegisters : Exec Registers := return (← get).registers

def modifyRegisters (change : Registers → Registers) : Exec Unit :=
  modify fun machine => { machine with registers := change machine.registers }

def setStack (stack : List Word) : Exec Unit := modifyRegisters ({ · with stack })

def stackLimit : Nat := 1024

/-- EELS: `vm/stack.py`, `pop`. -/
def pop : Exec Word := do
  let top :: rest := (← getRegisters).stack | throw .stackUnderflow
  setStack rest
  return top

/-- The top `count` words, topmost first. -/
def popMany (count : Nat) : Exec (List Word) := do
  let stack := (← getRegisters).stack
  if stack.length < count then throw .stackUnderflow
  setStack (stack.drop count)
  return stack.take count

/-- EELS: `vm/stack.py`, `push`. -/
def push (value : Word) : Exec Unit := do
  let stack := (← getRegisters).stack
  if stack.length ≥ stackLimit then throw .stackOverflow
  setStack (value :: stack)

/-- The word `depth` places below the top. -/
def peek (depth : Nat) : Exec Word := do
  let some value := (← getRegisters).stack[depth]? | throw .stackUnderflow
  return value

/-- Exchanges the top word with the one `depth` places below it. -/
def exchange (depth : Nat) : Exec Unit := do
  let top ← peek 0
  let other ← peek depth
  modifyRegisters fun registers =>
    { registers with stack := (registers.stack.set 0 other).set depth top }

def gasLeft : Exec Nat := return (← getRegisters).gas

/-- EELS: `vm/gas.py`, `charge_gas`. -/
def charge (amount : Nat) : Exec Unit := do
  if (← gasLeft) < amount then throw .outOfGas
  modifyRegisters fun registers => { registers with gas := registers.gas - amount }

/-- Charges what an instruction always costs, which an interpreter may do for many at once. -/
def chargeBase (amount : Nat) : Exec Unit := charge amount

def returnGas (amount : Nat) : Exec Unit :=
  modifyRegisters fun registers => { registers with gas := registers.gas + amount }

def burnGas : Exec Unit := modifyRegisters ({ · with gas := 0 })

def programCounter : Exec Word := return Word.ofNat (← getRegisters).pc

/-- The number in the `size` bytes after the running opcode. -/
def immediate (size : Nat) : Exec Word := do
  let machine ← get
  let bytes := Bytes.slice machine.context.frame.code (machine.registers.pc + 1) size
  return Word.ofNat (Bytes.toNat bytes)

/-- Makes the JUMPDEST at `destination` the next instruction. -/
def jumpTo (destination : Word) : Exec Unit := do
  if !(← get).context.frame.jumpDestinations.getD destination.toNat false then throw .invalidJump
  modifyRegisters ({ · with nextPc := destination.toNat })

/-- Sets the current frame aside for a new one, which has no code yet. -/
def openFrame (message : Message) : Exec Unit :=
  modify fun ⟨registers, context, waiting⟩ =>
    { registers := { gas := message.gas }
      context := { context with frame := { message, checkpoint := context.world } }
      waiting := (registers, context.frame) :: waiting }

/-- Drops the current frame and goes back to the one that opened it. -/
def closeFrame : Exec Unit :=
  modify fun
    | ⟨_, context, (registers, frame) :: waiting⟩ => ⟨registers, { context with frame }, waiting⟩
    | machine => machine

end Evm
