import Evm.Gas

/-! Operations on accounts that instructions, frames, transactions and blocks share. -/
namespace Evm

def p256Address : Nat := 0x100

/-- EELS: `vm/precompiled_contracts/mapping.py`. -/
def isPrecompile (rules : Rules) (address : Address) : Bool :=
  let number := (Word.ofAddress address).toNat
  (number != 0 && number ≤ rules.lastPrecompile) || (rules.p256Precompile && number == p256Address)

/--
Marks an account as accessed, and says whether it was cold. A precompile never is: EELS adds
them all to the accessed addresses in `utils/message.py`, `prepare_message`.
-/
def accessAccount (address : Address) : Exec Bool := do
  let rules ← getRules
  if rules.coldAccess then
    let isNew ← warmAccount address
    return isNew && !isPrecompile rules address
  else
    return false

/-- Charges for reading an account: `warmCost`, unless it is cold. -/
def chargeAccountAccess (address : Address) (warmCost : Nat) : Exec Unit := do
  let isCold ← accessAccount address
  charge (if isCold then Gas.coldAccount else warmCost)

/-- Whether an account is absent, or has no nonce, balance or code. EELS: `is_account_alive`. -/
def isEmptyAccount (address : Address) : Exec Bool := do
  let nonce ← getNonce address
  let balance ← getBalance address
  let codeSize ← getCodeSize address
  return nonce == 0 && balance == 0 && codeSize == 0

/-- Whether sending `value` to an account is priced as making a new one. -/
def makesNewAccount (address : Address) (value : Word) : Exec Bool := do
  let rules ← getRules
  if rules.clearsEmptyAccounts then
    let isEmpty ← isEmptyAccount address
    return value != 0 && isEmpty
  else
    let isPresent ← accountExists address
    return !isPresent

def credit (address : Address) (amount : Word) : Exec Unit := do
  touch address
  let balance ← getBalance address
  setBalance address (balance + amount)

def debit (address : Address) (amount : Word) : Exec Unit := do
  let balance ← getBalance address
  setBalance address (balance - amount)

/-- EELS: `state.py`, `move_ether`. -/
def moveEther (sender recipient : Address) (amount : Word) : Exec Unit := do
  debit sender amount
  credit recipient amount

def incrementNonce (address : Address) : Exec Unit := do
  let nonce ← getNonce address
  setNonce address (nonce + 1)

/-- EIP-2681. -/
def maxNonce : Nat := 2 ^ 64 - 1

def delegationPrefix : Word := 0xef0100

/-- EELS: `vm/eoa_delegation.py`, `is_valid_delegation`. -/
def isDelegation (code : Bytes) : Bool :=
  Bytes.length code == 23 && Word.lshr (Bytes.wordAt code 0) 232 == delegationPrefix

/-- EELS: `vm/eoa_delegation.py`, `get_delegated_code_address`. -/
def delegateOf (code : Bytes) : Address := Word.toAddress (Word.lshr (Bytes.wordAt code 3) 96)

def addressBytes (address : Address) : Bytes := Bytes.ofWord (Word.ofAddress address) 20

def requireWritable : Exec Unit := do
  let message ← getMessage
  require (!message.isStatic) .writeInStaticContext

end Evm
