import Evm.Primitive

/-! The prices that no fork has changed, and the gas formulas. EELS: `vm/gas.py`. -/
namespace Evm

namespace Gas
def jumpDestination : Nat := 1
def base : Nat := 2
def veryLow : Nat := 3
def low : Nat := 5
def mid : Nat := 8
def high : Nat := 10
def blockHash : Nat := 20
def keccak : Nat := 30
def keccakWord : Nat := 6
def copyWord : Nat := 3
def memoryWord : Nat := 3
def log : Nat := 375
def logTopic : Nat := 375
def logByte : Nat := 8
def warmAccess : Nat := 100
def coldSlot : Nat := 2100
def coldAccount : Nat := 2600
def storageSet : Nat := 20000
def callValue : Nat := 9000
def callStipend : Nat := 2300
def newAccount : Nat := 25000
def create : Nat := 32000
def initCodeWord : Nat := 2
def codeDepositByte : Nat := 200
end Gas

/-- How many words it takes to hold `size` bytes. -/
def wordCount (size : Nat) : Nat := (size + 31) / 32

/-- How many bytes it takes to write a number. -/
def byteLength (value : Word) : Nat := (value.bitLength + 7) / 8

/-- EELS: `vm/gas.py`, `calculate_memory_gas_cost`. -/
def memoryCost (words : Nat) : Nat := Gas.memoryWord * words + words * words / 512

/-- EELS: `vm/gas.py`, `calculate_gas_extend_memory`. -/
def expansionCost (memorySize : Nat) (offset size : Word) : Nat :=
  let current := wordCount memorySize
  let needed := if size == 0 then 0 else wordCount (offset.toNat + size.toNat)
  memoryCost (max current needed) - memoryCost current

def payForMemory (offset size : Word) : Exec Unit := do
  let memorySize ← getMemorySize
  charge (expansionCost memorySize offset size)
  growMemory offset size

/-- Makes memory cover a range, at its price. -/
def expandMemory (offset size : Word) : Exec Unit := do
  let covered ← memoryCovers offset size
  when (!covered) (payForMemory offset size)

def copyCost (size : Word) : Nat := Gas.copyWord * wordCount size.toNat

/-- The most of `available` that a frame may give to a child. EELS: `max_message_call_gas`. -/
def maxCallGas (available : Nat) : Nat := available - available / 64

/--
The price of SSTORE, less that of a cold slot. EELS: `vm/instructions/storage.py`, `sstore`.
-/
def storageCost (rules : Rules) (original current new : Word) : Nat :=
  if rules.netStorageGas then
    if original != current || current == new then rules.storageReadGas
    else if original == 0 then Gas.storageSet
    else rules.storageResetGas
  else if current == 0 && new != 0 then Gas.storageSet
  else rules.storageResetGas

/-- What SSTORE adds to the refund: for clearing a slot, and for restoring its original value. -/
def storageRefundGain (rules : Rules) (original current new : Word) : Nat :=
  let clears := current != 0 && new == 0
  if rules.netStorageGas then
    let paid := if original == 0 then Gas.storageSet else rules.storageResetGas
    let forClearing := if clears && original != 0 then rules.storageClearRefund else 0
    let forRestoring := if current != new && original == new then paid - rules.storageReadGas else 0
    forClearing + forRestoring
  else if clears then rules.storageClearRefund
  else 0

/-- What SSTORE takes back from the refund, when it refills a slot that was cleared. -/
def storageRefundLoss (rules : Rules) (original current new : Word) : Nat :=
  if rules.netStorageGas && original != 0 && current == 0 && new != 0 then rules.storageClearRefund
  else 0

end Evm
