import Evm.Machine

/-! The primitives on the current frame: its message, code, memory and buffers. -/
namespace Evm

def modifyFrame (change : Frame → Frame) : Access Unit :=
  modify fun context => { context with frame := change context.frame }

def getMessage : Access Message := return (← get).frame.message

def setTarget (target : Address) : Access Unit :=
  modifyFrame fun frame => { frame with message.target := target }

/-- Makes the present world the one that `rollBack` returns to. -/
def setCheckpoint : Access Unit :=
  modify fun context => { context with frame.checkpoint := context.world }

def rollBack : Access Unit :=
  modify fun context => { context with world := context.frame.checkpoint }

/--
For each byte of the code, whether it is a JUMPDEST (0x5b) outside the data of a PUSH (0x60 to
0x7f). EELS: `vm/runtime.py`, `get_valid_jump_destinations`.
-/
def findJumpDestinations (code : Bytes) : Array Bool :=
  let visit := fun ((found, dataLeft) : Array Bool × Nat) (byte : UInt8) =>
    if dataLeft > 0 then (found.push false, dataLeft - 1)
    else (found.push (byte == 0x5b), if 0x60 ≤ byte && byte ≤ 0x7f then byte.toNat - 0x5f else 0)
  (code.foldl visit (#[], 0)).1

/-- Gives the frame code to run that belongs to no account. -/
def loadInitCode (code : Bytes) : Access Unit :=
  modifyFrame ({ · with code, jumpDestinations := findJumpDestinations code })

/-- Gives the frame an account's code to run. -/
def loadCode (address : Address) : Access Unit := do
  loadInitCode ((← get).world.accounts.getD address {}).code

def getOwnCode : Access Bytes := return (← get).frame.code

def getReturnData : Access Bytes := return (← get).frame.returnData
def setReturnData (returnData : Bytes) : Access Unit := modifyFrame ({ · with returnData })

def getOutput : Access Bytes := return (← get).frame.output
def setOutput (output : Bytes) : Access Unit := modifyFrame ({ · with output })

/-! Memory is a whole number of words. Reads and writes stay within what it has grown to. -/

def getMemorySize : Access Nat := return (← get).frame.memory.size

/-- A shortcut past `growMemory` and its price: a domain that is unsure may answer false. -/
def memoryCovers (offset size : Word) : Access Bool :=
  return size == 0 || offset.toNat + size.toNat ≤ (← getMemorySize)

/-- Adds words of zeros until memory covers the range, unless that is empty. -/
def growMemory (offset size : Word) : Access Unit :=
  modifyFrame fun frame =>
    let needed := if size == 0 then 0 else (offset.toNat + size.toNat + 31) / 32 * 32
    { frame with memory := frame.memory ++ Bytes.zeros (needed - frame.memory.size) }

/-- EELS: `vm/memory.py`, `memory_read_bytes`. -/
def readMemory (offset size : Word) : Access Bytes :=
  return Bytes.slice (← get).frame.memory offset.toNat size.toNat

def readWord (offset : Word) : Access Word := return Bytes.wordAt (← get).frame.memory offset

/-- Writes `size` bytes of `source` from `offset` on, with zeros past its end. -/
def copyToMemory (destination : Word) (source : Bytes) (offset size : Word) : Access Unit :=
  modifyFrame fun frame =>
    let bytes := Bytes.slice source offset.toNat size.toNat
    let start := min destination.toNat frame.memory.size
    { frame with memory := bytes.copySlice 0 frame.memory start bytes.size }

def writeWord (offset value : Word) : Access Unit :=
  copyToMemory offset (Bytes.ofWord value 32) 0 32

/-- Writes the low byte of `value`. -/
def writeByte (offset value : Word) : Access Unit := copyToMemory offset (Bytes.ofWord value 1) 0 1

end Evm
