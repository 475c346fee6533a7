import Evm.Step
import Evm.Validation

/-! A transaction from its checks to its receipt. EELS: `fork.py`, `process_transaction`. -/
namespace Evm

namespace Gas
def existingAuthorityRefund : Nat := 12500
end Gas

def effectiveGasPrice (tx : Transaction) (baseFee : Word) : Word :=
  let headroom := tx.maxFeePerGas - baseFee
  baseFee + (if tx.maxPriorityFeePerGas < headroom then tx.maxPriorityFeePerGas else headroom)

/-- EELS: `utils/message.py`, `prepare_message`. -/
def warmUp (tx : Transaction) : Exec Unit := do
  let rules ← getRules
  let block ← getBlock
  let _ ← accessAccount tx.sender
  when rules.warmCoinbase do
    let _ ← accessAccount block.coinbase
  forEach tx.accessList fun entry => do
    let _ ← accessAccount entry.address
    forEach entry.keys fun key => do
      let slot ← findSlot entry.address key
      let _ ← warmSlot slot

def delegationTo (delegate : Address) : Bytes :=
  if delegate == 0 then Bytes.empty
  else Bytes.concat (Bytes.ofWord delegationPrefix 3) (addressBytes delegate)

/-- An authorization that does not apply is skipped. EELS: `eoa_delegation.py`, `set_delegation`. -/
def applyAuthorization (authorization : Authorization) : Exec Unit := do
  let block ← getBlock
  let isForThisChain := authorization.chainId == 0 || authorization.chainId == block.chainId
  when (isForThisChain && authorization.nonce != maxNonce && authorization.isSigned) do
    let authority := authorization.authority
    let _ ← accessAccount authority
    let code ← getCode authority
    let nonce ← getNonce authority
    when ((Bytes.length code == 0 || isDelegation code) && nonce == authorization.nonce) do
      let isPresent ← accountExists authority
      when isPresent (adjustRefund Gas.existingAuthorityRefund 0)
      setCode authority (delegationTo authorization.delegate)
      incrementNonce authority

def openTransactionFrame (tx : Transaction) (gas : Nat) : Exec Unit := do
  let rules ← getRules
  if tx.isCreation then
    -- `beginCreate` increments the nonce.
    openFrame { kind := .create, caller := tx.sender, value := tx.value, gas, initCode := tx.data }
  else
    incrementNonce tx.sender
    forEach tx.authorizations fun authorization => applyAuthorization authorization
    let _ ← accessAccount tx.to
    let code ← getCode tx.to
    when (rules.delegation && isDelegation code) do
      let _ ← accessAccount (delegateOf code)
    openFrame {
      kind := .call, caller := tx.sender, target := tx.to, codeAddress := tx.to, value := tx.value
      gas, data := tx.data }

/-- Gives the sender back what was not used, and the coinbase its share of the rest. -/
def settleFees (tx : Transaction) (gasPrice : Word) (gasUsed : Nat) : Exec Unit := do
  let block ← getBlock
  credit tx.sender (Word.ofNat (tx.gas - gasUsed) * gasPrice)
  credit block.coinbase (Word.ofNat gasUsed * (gasPrice - block.baseFee))

/-- Deletes the accounts that self-destructed or were touched while empty, and commits. -/
def sweepAndCommit : Exec Unit := do
  let rules ← getRules
  let doomed ← getDoomedAccounts
  forEach doomed fun account => destroyAccount account
  when rules.clearsEmptyAccounts do
    let touched ← getTouchedAccounts
    forEach touched fun account => do
      let isEmpty ← isEmptyAccount account
      when isEmpty (destroyAccount account)
  commit

/-- Runs a transaction and files its receipt. It exits only if the transaction is invalid. -/
def processTransaction (tx : Transaction) : Exec Unit := do
  let rules ← getRules
  let block ← getBlock
  let zeros := Bytes.countZeros tx.data
  let intrinsicGas := intrinsicCost rules tx zeros
  let floorGas := floorCost rules tx zeros
  validateTransaction rules block.chainId tx (max intrinsicGas floorGas)
  checkTransaction tx
  let gasPrice := effectiveGasPrice tx block.baseFee
  let blobGas := blobGasOf tx
  debit tx.sender (Word.ofNat tx.gas * gasPrice + Word.ofNat blobGas * block.blobBaseFee)
  setTransaction { origin := tx.sender, gasPrice, blobHashes := tx.blobHashes }
  warmUp tx
  openTransactionFrame tx (tx.gas - intrinsicGas)
  let outcome ← runFrames
  let left ← gasLeft
  closeFrame
  let spent := tx.gas - left
  let refund ← getRefund
  let gasUsed := max floorGas (spent - min refund (spent / rules.refundQuotient))
  settleFees tx gasPrice gasUsed
  addReceipt outcome gasUsed blobGas
  sweepAndCommit

end Evm
