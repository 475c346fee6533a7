import Evm.Accounts

/-! EELS: `vm/instructions/storage.py`. -/
namespace Evm.Op

/-- Marks a slot as accessed, and says whether it was cold. -/
def accessSlot (slot : Slot) : Exec Bool := do
  let rules ← getRules
  if rules.coldAccess then warmSlot slot else return false

def sload : Exec Unit := do
  let key ← pop
  let rules ← getRules
  let slot ← findOwnSlot key
  let isCold ← accessSlot slot
  charge (if isCold then Gas.coldSlot else rules.storageReadGas)
  let value ← getStorage slot
  push value

def sstore : Exec Unit := do
  let key ← pop
  let value ← pop
  let rules ← getRules
  requireWritable
  when rules.storageSentry do
    let left ← gasLeft
    require (left > Gas.callStipend) .outOfGas
  let slot ← findOwnSlot key
  let isCold ← accessSlot slot
  let original ← getOriginalStorage slot
  let current ← getStorage slot
  charge ((if isCold then Gas.coldSlot else 0) + storageCost rules original current value)
  let gain := storageRefundGain rules original current value
  let loss := storageRefundLoss rules original current value
  adjustRefund gain loss
  setStorage slot value

def tload : Exec Unit := do
  let key ← pop
  chargeBase Gas.warmAccess
  let value ← getTransient key
  push value

def tstore : Exec Unit := do
  let key ← pop
  let value ← pop
  chargeBase Gas.warmAccess
  requireWritable
  setTransient key value

end Evm.Op
