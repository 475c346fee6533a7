import Evm.Transaction

/-! Calls that the protocol makes, and the requests of EIP-7685. EELS: `fork.py`, `requests.py`. -/
namespace Evm

namespace Gas
def systemCall : Nat := 30000000
end Gas

def systemAddress : Address := 0xfffffffffffffffffffffffffffffffffffffffe
def beaconRootsAddress : Address := 0x000f3df6d732807ef1319fb7b8bb8522d0beac02
def historyAddress : Address := 0x0000f90827f1c53a10cb7a02335b175320002935
def withdrawalRequestsAddress : Address := 0x00000961ef480eb55e80d19ad83579a64c007002
def consolidationRequestsAddress : Address := 0x0000bbddc7ce488642fb579f8b00f3a590007251
def depositEvent : Word := 0x649bbc62d0e31342afea4e5cd82d4049e7e1ee912fc0889aa790803be39038c5

def depositRequestType : Nat := 0
def withdrawalRequestType : Nat := 1
def consolidationRequestType : Nat := 2

/-- EELS: `process_system_transaction`. -/
def openSystemFrame (target : Address) (data : Bytes) : Exec Unit := do
  let block ← getBlock
  setTransaction { origin := systemAddress, gasPrice := block.baseFee, blobHashes := noWords }
  openFrame {
    kind := .system, caller := systemAddress, target, codeAddress := target, gas := Gas.systemCall
    data }

/-- Hands a word to a contract, come what may. EELS: `process_unchecked_system_transaction`. -/
def notifyContract (target : Address) (word : Word) : Exec Unit := do
  openSystemFrame target (Bytes.ofWord word 32)
  let _ ← runFrames
  closeFrame
  sweepAndCommit

/-- Asks a contract for its requests. EELS: `process_checked_system_transaction`. -/
def collectRequests (type : Nat) (target : Address) : Exec Unit := do
  let codeSize ← getCodeSize target
  require (codeSize != 0) .systemContractMissing
  openSystemFrame target Bytes.empty
  let outcome ← runFrames
  let output ← getOutput
  addRequestData type output
  closeFrame
  sweepAndCommit
  require (outcome == .success) .systemCallFailed

/-- Takes the `index`th field of a deposit log, which must have the given place and size. -/
def collectDepositField (data : Bytes) (index offset size : Nat) : Exec Unit := do
  require (Bytes.wordAt data (Word.ofNat (32 * index)) == Word.ofNat offset) .invalidDepositLog
  require (Bytes.wordAt data (Word.ofNat offset) == Word.ofNat size) .invalidDepositLog
  addRequestData depositRequestType (Bytes.slice data (offset + 32) size)

/-- The key, credentials, amount, signature and index. EELS: `extract_deposit_data`. -/
def collectDeposit (data : Bytes) : Exec Unit := do
  require (Bytes.length data == 576) .invalidDepositLog
  collectDepositField data 0 160 48
  collectDepositField data 1 256 32
  collectDepositField data 2 320 8
  collectDepositField data 3 384 96
  collectDepositField data 4 512 8

/-- EELS: `process_general_purpose_requests`. -/
def processRequests (depositContract : Address) : Exec Unit := do
  let logs ← getBlockLogs
  forEach logs fun log =>
    when (log.address == depositContract && itemAt log.topics 0 == depositEvent) do
      collectDeposit log.data
  collectRequests withdrawalRequestType withdrawalRequestsAddress
  collectRequests consolidationRequestType consolidationRequestsAddress

end Evm
