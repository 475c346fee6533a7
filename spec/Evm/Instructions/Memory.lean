import Evm.Accounts

/-! EELS: `vm/instructions/memory.py`, `keccak.py` and `log.py`. -/
namespace Evm.Op

def mload : Exec Unit := do
  let offset ← pop
  chargeBase Gas.veryLow
  expandMemory offset 32
  let value ← readWord offset
  push value

def mstore : Exec Unit := do
  let offset ← pop
  let value ← pop
  chargeBase Gas.veryLow
  expandMemory offset 32
  writeWord offset value

def mstore8 : Exec Unit := do
  let offset ← pop
  let value ← pop
  chargeBase Gas.veryLow
  expandMemory offset 1
  writeByte offset value

def msize : Exec Unit := do
  chargeBase Gas.base
  let size ← getMemorySize
  push (Word.ofNat size)

def mcopy : Exec Unit := do
  let destination ← pop
  let source ← pop
  let size ← pop
  chargeBase Gas.veryLow
  charge (copyCost size)
  expandMemory source size
  expandMemory destination size
  let data ← readMemory source size
  copyToMemory destination data 0 size

/-- EELS: `keccak`. -/
def keccak256 : Exec Unit := do
  let offset ← pop
  let size ← pop
  chargeBase Gas.keccak
  charge (Gas.keccakWord * wordCount size.toNat)
  expandMemory offset size
  let data ← readMemory offset size
  let hash ← keccak data
  push hash

def emitLog (offset size : Word) (topics : List Word) : Exec Unit := do
  charge (Gas.logByte * size.toNat)
  expandMemory offset size
  requireWritable
  let message ← getMessage
  let data ← readMemory offset size
  addLog message.target topics data

def logN (topicCount : Nat) : Exec Unit := do
  let offset ← pop
  let size ← pop
  let topics ← popMany topicCount
  chargeBase (Gas.log + Gas.logTopic * topicCount)
  emitLog offset size topics

end Evm.Op
