import Evm.Instructions.System
import Evm.Precompiles.Basic

/-!
Whether a transaction may enter a block. EELS: `transactions.py`, `validate_transaction`, and
`fork.py`, `check_transaction`.
-/
namespace Evm

namespace Gas
def transaction : Nat := 21000
def zeroDataByte : Nat := 4
def accessListAddress : Nat := 2400
def accessListKey : Nat := 1900
def authorization : Nat := 25000
def perBlob : Nat := 131072
def transactionCap : Nat := 16777216
end Gas

def blobTransactionType : Nat := 3
def setCodeTransactionType : Nat := 4
def maxTransactionBlobs : Nat := 6

/-- `zeros` is the number of zero bytes in the data. EELS: `calculate_intrinsic_cost`. -/
def intrinsicCost (rules : Rules) (tx : Transaction) (zeros : Nat) : Nat :=
  let size := Bytes.length tx.data
  let forData := Gas.zeroDataByte * zeros + rules.nonZeroDataGas * (size - zeros)
  let forInitCode := if rules.limitsInitCode then Gas.initCodeWord * wordCount size else 0
  let forCreation := if tx.isCreation then rules.transactionCreateGas + forInitCode else 0
  let forAddresses := Gas.accessListAddress * count tx.accessList
  let forKeys := Gas.accessListKey * countStorageKeys tx.accessList
  let forAuthorizations := Gas.authorization * count tx.authorizations
  Gas.transaction + forData + forCreation + forAddresses + forKeys + forAuthorizations

/-- The least that a transaction pays, by EIP-7623; zero before that. -/
def floorCost (rules : Rules) (tx : Transaction) (zeros : Nat) : Nat :=
  let tokens := zeros + 4 * (Bytes.length tx.data - zeros)
  if rules.floorTokenGas == 0 then 0 else Gas.transaction + rules.floorTokenGas * tokens

/-- EELS: `vm/gas.py`, `calculate_total_blob_gas`. -/
def blobGasOf (tx : Transaction) : Nat := Gas.perBlob * count tx.blobHashes

def checkBlobs (tx : Transaction) : Exec Unit := do
  let rules ← getRules
  let block ← getBlock
  let used ← getBlockBlobGasUsed
  require (count tx.blobHashes != 0) .noBlobs
  when rules.limitsTransactionBlobs do
    require (count tx.blobHashes ≤ maxTransactionBlobs) .tooManyBlobs
  require (used + blobGasOf tx ≤ Gas.perBlob * rules.maxBlobs) .blockBlobGasExceeded
  forEach tx.blobHashes fun hash =>
    require (Word.lshr hash 248 == Precompile.kzgVersion) .invalidBlobHash
  require (block.blobBaseFee ≤ tx.maxFeePerBlobGas) .maxBlobFeeTooLow

/-- Whether `funds` cover the value and the greatest fee. A cost that wraps is too great. -/
def canAfford (tx : Transaction) (funds : Word) : Bool :=
  let gasLimit := Word.ofNat tx.gas
  let blobGas := Word.ofNat (blobGasOf tx)
  let gasWraps := Word.mulOverflows gasLimit tx.maxFeePerGas
  let blobsWrap := Word.mulOverflows blobGas tx.maxFeePerBlobGas
  let gasFee := gasLimit * tx.maxFeePerGas
  let blobFee := blobGas * tx.maxFeePerBlobGas
  let coversFees := gasFee ≤ funds && blobFee ≤ funds - gasFee
  !gasWraps && !blobsWrap && coversFees && tx.value ≤ funds - gasFee - blobFee

def checkSender (tx : Transaction) : Exec Unit := do
  let rules ← getRules
  let nonce ← getNonce tx.sender
  require (nonce ≤ tx.nonce) .nonceTooLow
  require (tx.nonce ≤ nonce) .nonceTooHigh
  let funds ← getBalance tx.sender
  require (canAfford tx funds) .insufficientFunds
  let code ← getCode tx.sender
  require (Bytes.length code == 0 || (rules.delegation && isDelegation code)) .senderHasCode

/-- The checks that need no state. `leastGas` is the greater of the intrinsic and floor costs. -/
def validateTransaction (rules : Rules) (chainId : Word) (tx : Transaction) (leastGas : Nat) :
    Exec Unit := do
  require (tx.type ≤ rules.lastTransactionType) .typeNotSupported
  when tx.hasChainId (require (rules.replayProtection && tx.chainId == chainId) .wrongChainId)
  require (leastGas ≤ tx.gas) .intrinsicGasTooLow
  require (tx.nonce != maxNonce) .nonceOverflow
  when rules.limitsTransactionGas (require (tx.gas ≤ Gas.transactionCap) .gasLimitAboveCap)
  when tx.isCreation do
    require (tx.type < blobTransactionType) .typeCannotCreate
    when rules.limitsInitCode (require (Bytes.length tx.data ≤ maxInitCodeSize) .initCodeTooLarge)
  require (tx.maxPriorityFeePerGas ≤ tx.maxFeePerGas) .priorityFeeAboveMaxFee
  when (tx.type == setCodeTransactionType) do
    require (count tx.authorizations != 0) .noAuthorizations

/-- The checks against the block so far and the sender's account. -/
def checkTransaction (tx : Transaction) : Exec Unit := do
  let block ← getBlock
  let used ← getBlockGasUsed
  require (tx.gas ≤ block.gasLimit - used) .blockGasExceeded
  require (block.baseFee ≤ tx.maxFeePerGas) .maxFeeBelowBaseFee
  when (tx.type == blobTransactionType) (checkBlobs tx)
  checkSender tx

end Evm
