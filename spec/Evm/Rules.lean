import Evm.Primitive.Word

/-!
The rules of each fork, as a delta over the one before. The rest of the specification reads these
fields and never asks which fork it is, except to know whether an opcode exists yet.
-/
namespace Evm

/-- The forks of mainnet that changed the rules, oldest first. -/
inductive Fork
  | frontier | homestead | tangerineWhistle | spuriousDragon | byzantium | constantinople
  | petersburg | istanbul | muirGlacier | berlin | london | arrowGlacier | grayGlacier | paris
  | shanghai | cancun | prague | osaka
  deriving DecidableEq, Repr

/-- How the price of the modular exponentiation precompile is computed. -/
inductive ModexpPricing
  | eip198 | eip2565 | eip7883
  deriving DecidableEq, Repr

/-- How the difficulty of a block follows from its parent's. -/
inductive DifficultyRule
  | frontier | eip2 | eip100
  deriving DecidableEq, Repr

/-- All that differs between forks. The defaults are Frontier's. -/
structure Rules where
  fork : Fork := .frontier
  -- Instructions
  balanceGas : Nat := 20
  externalCodeGas : Nat := 20
  externalCodeHashGas : Nat := 400
  callGas : Nat := 40
  exponentByteGas : Nat := 10
  storageReadGas : Nat := 50
  storageResetGas : Nat := 5000
  storageClearRefund : Nat := 15000
  selfDestructGas : Nat := 0
  selfDestructNewAccountGas : Nat := 0
  selfDestructRefund : Nat := 24000
  /-- EIP-1283: SSTORE is priced against the slot's value at the start of the transaction. -/
  netStorageGas : Bool := false
  /-- EIP-2200: SSTORE fails unless more than the call stipend is left. -/
  storageSentry : Bool := false
  /-- EIP-2929: the first access to an account or slot costs more. -/
  coldAccess : Bool := false
  /-- EIP-150: a frame keeps a 64th of its gas when it calls or creates. -/
  retainsGas : Bool := false
  /-- EIP-6780: only a contract made in this transaction is deleted by SELFDESTRUCT. -/
  selfDestructOnlyNew : Bool := false
  -- Accounts and creation
  /-- EIP-161: an empty account counts as absent, and is deleted when touched. -/
  clearsEmptyAccounts : Bool := false
  /-- EIP-2: a creation that cannot pay for its code fails. -/
  unpaidCodeFails : Bool := false
  /-- EIP-170. -/
  limitsCodeSize : Bool := false
  /-- EIP-3860. -/
  limitsInitCode : Bool := false
  /-- EIP-3541: new code may not start with 0xEF. -/
  reservesCodePrefix : Bool := false
  /-- EIP-7702: an account's code may point to another's. -/
  delegation : Bool := false
  -- Precompiles
  lastPrecompile : Nat := 4
  /-- EIP-7951. -/
  p256Precompile : Bool := false
  modexpPricing : ModexpPricing := .eip198
  /-- EIP-7823. -/
  limitsModexp : Bool := false
  bn254AddGas : Nat := 500
  bn254MulGas : Nat := 40000
  bn254PairingGas : Nat := 100000
  bn254PairGas : Nat := 80000
  -- Transactions
  lastTransactionType : Nat := 0
  /-- EIP-2: a signature's `s` is in the lower half of its range. -/
  lowSignatures : Bool := false
  /-- EIP-155: a legacy signature may name a chain. -/
  replayProtection : Bool := false
  transactionCreateGas : Nat := 0
  nonZeroDataGas : Nat := 68
  /-- EIP-7623: the least that a token of calldata costs. -/
  floorTokenGas : Nat := 0
  refundQuotient : Nat := 2
  /-- EIP-3651. -/
  warmCoinbase : Bool := false
  /-- EIP-7825. -/
  limitsTransactionGas : Bool := false
  -- Blocks
  /-- EIP-658: a receipt holds a status in place of a state root. -/
  receiptStatus : Bool := false
  /-- EIP-1559. -/
  baseFee : Bool := false
  /-- EIP-3675, with EIP-4399's PREVRANDAO. -/
  proofOfStake : Bool := false
  blockReward : Nat := 5000000000000000000
  difficultyRule : DifficultyRule := .frontier
  bombDelay : Nat := 0
  /-- EIP-4895. -/
  withdrawals : Bool := false
  /-- EIP-4844. -/
  blobs : Bool := false
  targetBlobs : Nat := 0
  maxBlobs : Nat := 0
  blobFeeUpdateFraction : Nat := 1
  /-- EIP-7594: a limit on the blobs of one transaction. -/
  limitsTransactionBlobs : Bool := false
  /-- EIP-7918. -/
  blobReservePrice : Bool := false
  /-- EIP-4788. -/
  beaconRoots : Bool := false
  /-- EIP-2935. -/
  blockHashHistory : Bool := false
  /-- EIP-7685, with the requests of EIP-6110, EIP-7002 and EIP-7251. -/
  requests : Bool := false
  /-- EIP-7934. -/
  limitsBlockSize : Bool := false

namespace Rules

def frontier : Rules := {}

def homestead : Rules := { frontier with
  fork := .homestead
  unpaidCodeFails := true, lowSignatures := true, transactionCreateGas := 32000
  difficultyRule := .eip2 }

def tangerineWhistle : Rules := { homestead with
  fork := .tangerineWhistle
  balanceGas := 400, externalCodeGas := 700, callGas := 700, storageReadGas := 200
  selfDestructGas := 5000, selfDestructNewAccountGas := 25000, retainsGas := true }

def spuriousDragon : Rules := { tangerineWhistle with
  fork := .spuriousDragon
  exponentByteGas := 50, clearsEmptyAccounts := true, limitsCodeSize := true
  replayProtection := true }

def byzantium : Rules := { spuriousDragon with
  fork := .byzantium
  lastPrecompile := 8, receiptStatus := true
  blockReward := 3000000000000000000, difficultyRule := .eip100, bombDelay := 3000000 }

def constantinople : Rules := { byzantium with
  fork := .constantinople
  netStorageGas := true, blockReward := 2000000000000000000, bombDelay := 5000000 }

def petersburg : Rules := { constantinople with fork := .petersburg, netStorageGas := false }

def istanbul : Rules := { petersburg with
  fork := .istanbul
  balanceGas := 700, externalCodeHashGas := 700, storageReadGas := 800
  netStorageGas := true, storageSentry := true, nonZeroDataGas := 16, lastPrecompile := 9
  bn254AddGas := 150, bn254MulGas := 6000, bn254PairingGas := 45000, bn254PairGas := 34000 }

def muirGlacier : Rules := { istanbul with fork := .muirGlacier, bombDelay := 9000000 }

def berlin : Rules := { muirGlacier with
  fork := .berlin
  coldAccess := true, balanceGas := 100, externalCodeGas := 100, externalCodeHashGas := 100
  callGas := 100, storageReadGas := 100, storageResetGas := 2900
  modexpPricing := .eip2565, lastTransactionType := 1 }

def london : Rules := { berlin with
  fork := .london
  baseFee := true, lastTransactionType := 2, reservesCodePrefix := true
  storageClearRefund := 4800, selfDestructRefund := 0, refundQuotient := 5, bombDelay := 9700000 }

def arrowGlacier : Rules := { london with fork := .arrowGlacier, bombDelay := 10700000 }

def grayGlacier : Rules := { arrowGlacier with fork := .grayGlacier, bombDelay := 11400000 }

def paris : Rules := { grayGlacier with fork := .paris, proofOfStake := true }

def shanghai : Rules := { paris with
  fork := .shanghai
  warmCoinbase := true, limitsInitCode := true, withdrawals := true }

def cancun : Rules := { shanghai with
  fork := .cancun
  selfDestructOnlyNew := true, beaconRoots := true, lastPrecompile := 10, lastTransactionType := 3
  blobs := true, targetBlobs := 3, maxBlobs := 6, blobFeeUpdateFraction := 3338477 }

def prague : Rules := { cancun with
  fork := .prague
  delegation := true, lastTransactionType := 4, lastPrecompile := 17, floorTokenGas := 10
  blockHashHistory := true, requests := true
  targetBlobs := 6, maxBlobs := 9, blobFeeUpdateFraction := 5007716 }

def osaka : Rules := { prague with
  fork := .osaka
  p256Precompile := true, modexpPricing := .eip7883, limitsModexp := true
  limitsTransactionGas := true, limitsTransactionBlobs := true, blobReservePrice := true
  limitsBlockSize := true }

/-- The rules of every fork, in the order of `Fork`. -/
def all : List Rules :=
  [frontier, homestead, tangerineWhistle, spuriousDragon, byzantium, constantinople, petersburg,
   istanbul, muirGlacier, berlin, london, arrowGlacier, grayGlacier, paris, shanghai, cancun,
   prague, osaka]

end Rules
end Evm
