import Evm.Accounts

/-! EELS: `vm/instructions/environment.py` and `block.py`. -/
namespace Evm.Op

@[inline] def ofMessage (field : Message → Word) : Exec Unit := do
  chargeBase Gas.base
  let message ← getMessage
  push (field message)

@[inline] def ofTransaction (field : TransactionEnvironment → Word) : Exec Unit := do
  chargeBase Gas.base
  let transaction ← getTransaction
  push (field transaction)

@[inline] def ofBlock (field : BlockEnvironment → Word) : Exec Unit := do
  chargeBase Gas.base
  let block ← getBlock
  push (field block)

@[inline] def sizeOf (buffer : Access Bytes) : Exec Unit := do
  chargeBase Gas.base
  let bytes ← buffer
  push (Word.ofNat (Bytes.length bytes))

def address := ofMessage (Word.ofAddress ·.target)
def caller := ofMessage (Word.ofAddress ·.caller)
def callvalue := ofMessage (·.value)
def calldatasize := ofMessage fun message => Word.ofNat (Bytes.length message.data)
def codesize := sizeOf getOwnCode
def returndatasize := sizeOf getReturnData
def origin := ofTransaction (Word.ofAddress ·.origin)
def gasprice := ofTransaction (·.gasPrice)
def coinbase := ofBlock (Word.ofAddress ·.coinbase)
def timestamp := ofBlock (·.timestamp)
def number := ofBlock (·.number)
def gasLimit := ofBlock (Word.ofNat ·.gasLimit)
def chainId := ofBlock (·.chainId)
def baseFee := ofBlock (·.baseFee)
def blobBaseFee := ofBlock (·.blobBaseFee)

/-- DIFFICULTY, before the Merge. -/
def prevRandao : Exec Unit := do
  chargeBase Gas.base
  let rules ← getRules
  let block ← getBlock
  push (if rules.proofOfStake then block.prevRandao else block.difficulty)

def blockHash : Exec Unit := do
  let wanted ← pop
  chargeBase Gas.blockHash
  let block ← getBlock
  if wanted < block.number && block.number - wanted ≤ 256 then
    let hash ← getBlockHash wanted
    push hash
  else
    push 0

def blobHash : Exec Unit := do
  let index ← pop
  chargeBase Gas.veryLow
  let transaction ← getTransaction
  push (itemAt transaction.blobHashes index.toNat)

def calldataload : Exec Unit := do
  let offset ← pop
  chargeBase Gas.veryLow
  let message ← getMessage
  push (Bytes.wordAt message.data offset)

/-- Pays for a copy into memory, and makes it. -/
def copyIn (destination : Word) (source : Bytes) (offset size : Word) : Exec Unit := do
  charge (copyCost size)
  expandMemory destination size
  copyToMemory destination source offset size

def calldatacopy : Exec Unit := do
  let destination ← pop
  let offset ← pop
  let size ← pop
  chargeBase Gas.veryLow
  let message ← getMessage
  copyIn destination message.data offset size

def codecopy : Exec Unit := do
  let destination ← pop
  let offset ← pop
  let size ← pop
  chargeBase Gas.veryLow
  let code ← getOwnCode
  copyIn destination code offset size

def returndatacopy : Exec Unit := do
  let destination ← pop
  let offset ← pop
  let size ← pop
  chargeBase Gas.veryLow
  let data ← getReturnData
  let available := Word.ofNat (Bytes.length data)
  require (offset ≤ available && size ≤ available - offset) .returnDataOutOfBounds
  copyIn destination data offset size

def balance : Exec Unit := do
  let word ← pop
  let account := word.toAddress
  let rules ← getRules
  chargeAccountAccess account rules.balanceGas
  let amount ← getBalance account
  push amount

def selfBalance : Exec Unit := do
  chargeBase Gas.low
  let message ← getMessage
  let amount ← getBalance message.target
  push amount

def extcodesize : Exec Unit := do
  let word ← pop
  let account := word.toAddress
  let rules ← getRules
  chargeAccountAccess account rules.externalCodeGas
  let size ← getCodeSize account
  push (Word.ofNat size)

def extcodecopy : Exec Unit := do
  let word ← pop
  let destination ← pop
  let offset ← pop
  let size ← pop
  let account := word.toAddress
  let rules ← getRules
  chargeAccountAccess account rules.externalCodeGas
  let code ← getCode account
  copyIn destination code offset size

def extcodehash : Exec Unit := do
  let word ← pop
  let account := word.toAddress
  let rules ← getRules
  chargeAccountAccess account rules.externalCodeHashGas
  let isEmpty ← isEmptyAccount account
  let hash ← getCodeHash account
  push (if isEmpty then 0 else hash)

end Evm.Op
