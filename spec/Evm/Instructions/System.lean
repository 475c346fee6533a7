import Evm.Accounts

/-!
EELS: `vm/instructions/system.py`. A call or creation pays, opens the child's frame and exits with
`Exit.call`; `Evm/Frames.lean` has the checks on entry and the way back.
-/
namespace Evm

def maxCodeSize : Nat := 0x6000
def maxInitCodeSize : Nat := 2 * maxCodeSize

namespace Op

/-- EELS: `vm/eoa_delegation.py`, `access_delegation`. -/
def chargeDelegationAccess (address : Address) : Exec Unit := do
  let rules ← getRules
  when rules.delegation do
    let code ← getCode address
    when (isDelegation code) (chargeAccountAccess (delegateOf code) Gas.warmAccess)

/-- What CALL and CALLCODE pay for sending ether, and CALL for making an account. -/
def chargeTransfer (kind : CallKind) (recipient : Address) (value : Word) : Exec Unit := do
  charge (if value == 0 then 0 else Gas.callValue)
  when (kind == .call) do
    let isNew ← makesNewAccount recipient value
    charge (if isNew then Gas.newAccount else 0)

/-- EELS: `generic_call`, and `vm/gas.py`, `calculate_message_call_gas`. -/
def genericCall (kind : CallKind) (requestedGas : Word) (callee : Address)
    (value inputOffset inputSize outputOffset outputSize : Word) : Exec Unit := do
  let rules ← getRules
  let parent ← getMessage
  expandMemory inputOffset inputSize
  expandMemory outputOffset outputSize
  chargeAccountAccess callee rules.callGas
  chargeDelegationAccess callee
  when (kind == .call || kind == .callCode) (chargeTransfer kind callee value)
  when (kind == .call) (require (!parent.isStatic || value == 0) .writeInStaticContext)
  let left ← gasLeft
  let given :=
    if rules.retainsGas then min requestedGas.toNat (maxCallGas left) else requestedGas.toNat
  charge given
  let data ← readMemory inputOffset inputSize
  openFrame {
    kind, data, outputOffset, outputSize
    caller := if kind == .delegateCall then parent.caller else parent.target
    target := if kind == .call || kind == .staticCall then callee else parent.target
    codeAddress := callee
    value := if kind == .delegateCall then parent.value else value
    gas := given + (if value == 0 then 0 else Gas.callStipend)
    depth := parent.depth + 1
    isStatic := kind == .staticCall || parent.isStatic }
  throw .call

@[inline] def callWith (kind : CallKind) (takeValue : Exec Word) : Exec Unit := do
  let requestedGas ← pop
  let callee ← pop
  let value ← takeValue
  let inputOffset ← pop
  let inputSize ← pop
  let outputOffset ← pop
  let outputSize ← pop
  genericCall kind requestedGas callee.toAddress value inputOffset inputSize outputOffset outputSize

def call := callWith .call pop
def callcode := callWith .callCode pop
def delegatecall := callWith .delegateCall (pure 0)
def staticcall := callWith .staticCall (pure 0)

/-- EELS: `generic_create`. -/
def genericCreate (kind : CallKind) (value offset size salt : Word) : Exec Unit := do
  let rules ← getRules
  requireWritable
  expandMemory offset size
  when rules.limitsInitCode do
    require (size.toNat ≤ maxInitCodeSize) .initCodeTooLarge
    charge (Gas.initCodeWord * wordCount size.toNat)
  let left ← gasLeft
  let given := if rules.retainsGas then maxCallGas left else left
  charge given
  let parent ← getMessage
  let initCode ← readMemory offset size
  openFrame {
    kind, value, initCode, salt, caller := parent.target, gas := given, depth := parent.depth + 1 }
  throw .call

def create : Exec Unit := do
  let value ← pop
  let offset ← pop
  let size ← pop
  chargeBase Gas.create
  genericCreate .create value offset size 0

def create2 : Exec Unit := do
  let value ← pop
  let offset ← pop
  let size ← pop
  let salt ← pop
  chargeBase Gas.create
  charge (Gas.keccakWord * wordCount size.toNat)
  genericCreate .create2 value offset size salt

@[inline] def exitWithOutput (exit : Exit) : Exec Unit := do
  let offset ← pop
  let size ← pop
  expandMemory offset size
  let output ← readMemory offset size
  setOutput output
  throw exit

/-- EELS: `return_`. -/
def return' := exitWithOutput .success
def revert := exitWithOutput .revert

def selfdestruct : Exec Unit := do
  let word ← pop
  let heir := word.toAddress
  let rules ← getRules
  let message ← getMessage
  let estate ← getBalance message.target
  let isCold ← accessAccount heir
  let isNew ← makesNewAccount heir estate
  let accessCost := if isCold then Gas.coldAccount else 0
  let newAccountCost := if isNew then rules.selfDestructNewAccountGas else 0
  charge (rules.selfDestructGas + accessCost + newAccountCost)
  requireWritable
  moveEther message.target heir estate
  let isYoung ← isCreated message.target
  when (!rules.selfDestructOnlyNew || isYoung) do
    let wasDoomed ← isDoomed message.target
    adjustRefund (if wasDoomed then 0 else rules.selfDestructRefund) 0
    -- An account that is its own heir burns its ether.
    setBalance message.target 0
    markDoomed message.target
  throw .success

end Op
end Evm
