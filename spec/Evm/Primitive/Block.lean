import Evm.Machine

/-! The primitives on the rules, the environment and what a block accrues. -/
namespace Evm

def getRules : Access Rules := return (← get).rules

def getBlock : Access BlockEnvironment := return (← get).block

/-- Starts a block that has no output yet. -/
def setBlock (block : BlockEnvironment) : Access Unit :=
  modify fun context =>
    { context with block, blockOutput := {}, original := context.world.accounts }

def getTransaction : Access TransactionEnvironment := return (← get).transaction
def setTransaction (transaction : TransactionEnvironment) : Access Unit :=
  modify ({ · with transaction })

def getBlockHash (number : Word) : Access Word := return (← get).blockHashes number

def getBlockGasUsed : Access Nat := return (← get).blockOutput.gasUsed
def getBlockBlobGasUsed : Access Nat := return (← get).blockOutput.blobGasUsed

/-- Adds to the block's totals, and files a receipt with the logs of the transaction. -/
def addReceipt (outcome : Exit) (gasUsed blobGasUsed : Nat) : Access Unit :=
  modify fun context =>
    let output := context.blockOutput
    let receipt :=
      { outcome, cumulativeGasUsed := output.gasUsed + gasUsed, logs := context.world.logs }
    { context with blockOutput := { output with
        gasUsed := receipt.cumulativeGasUsed
        blobGasUsed := output.blobGasUsed + blobGasUsed
        receipts := output.receipts.push receipt } }

/-- The logs of all the receipts so far, in order. -/
def getBlockLogs : Access (List Log) :=
  return (← get).blockOutput.receipts.toList.flatMap (·.logs.toList)

def addRequestData (type : Nat) (data : Bytes) : Access Unit :=
  modify fun context => { context with
    blockOutput.requests :=
      context.blockOutput.requests.alter type fun old => old.getD Bytes.empty ++ data }

/-! Lists -/

def count {α : Type} (items : List α) : Nat := items.length

/-- The item at `index`, or zero past the end. -/
def itemAt {α : Type} [OfNat α 0] (items : List α) (index : Nat) : α := items.getD index 0

def countStorageKeys (accessList : List AccessEntry) : Nat := (accessList.map (·.keys.length)).sum

def noWords : List Word := []

end Evm
