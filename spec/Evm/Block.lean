import Evm.Dao
import Evm.Header
import Evm.SystemCalls

/-! The body of a block. EELS: `fork.py`, `apply_body`. -/
namespace Evm

def weiPerGwei : Word := 1000000000

/-- Makes `header` the block that transactions run in, and changes no account. -/
def enterBlock (chainId : Word) (header : Header) : Exec Unit := do
  let rules ← getRules
  setBlock {
    chainId
    coinbase := header.coinbase
    number := Word.ofNat header.number
    timestamp := Word.ofNat header.timestamp
    gasLimit := header.gasLimit
    difficulty := header.difficulty
    prevRandao := header.prevRandao
    baseFee := if rules.baseFee then header.baseFee else 0
    blobBaseFee := if rules.blobs then blobGasPrice rules header.excessBlobGas else 0 }

/-- All that comes before the transactions. -/
def beginBlock (chainId : Word) (header : Header) (isDaoBlock : Bool) : Exec Unit := do
  let rules ← getRules
  enterBlock chainId header
  when isDaoBlock do
    applyDao
    sweepAndCommit
  when rules.beaconRoots (notifyContract beaconRootsAddress header.parentBeaconRoot)
  when rules.blockHashHistory (notifyContract historyAddress header.parentHash)

/-- EELS: `gray_glacier/fork.py`, `pay_rewards`. -/
def payRewards (ommers : List Header) : Exec Unit := do
  let rules ← getRules
  let block ← getBlock
  let reward := Word.ofNat rules.blockReward
  credit block.coinbase (reward + Word.ofNat (count ommers) * Word.udiv reward 32)
  forEach ommers fun ommer =>
    let age := block.number - Word.ofNat ommer.number
    credit ommer.coinbase (Word.udiv ((8 - age) * reward) 8)

/-- EELS: `process_withdrawals`. -/
def payWithdrawals (withdrawals : List Withdrawal) : Exec Unit :=
  forEach withdrawals fun withdrawal =>
    credit withdrawal.address (Word.ofNat withdrawal.gwei * weiPerGwei)

/-- All that comes after the transactions. -/
def endBlock (depositContract : Address) (ommers : List Header) (withdrawals : List Withdrawal) :
    Exec Unit := do
  let rules ← getRules
  when (!rules.proofOfStake) (payRewards ommers)
  when rules.withdrawals (payWithdrawals withdrawals)
  sweepAndCommit
  when rules.requests (processRequests depositContract)

/-- Runs a whole block. It exits only if the block is invalid. -/
def applyBody (chainId : Word) (depositContract : Address) (isDaoBlock : Bool) (header : Header)
    (transactions : List Transaction) (ommers : List Header) (withdrawals : List Withdrawal) :
    Exec Unit := do
  beginBlock chainId header isDaoBlock
  forEach transactions fun tx => processTransaction tx
  endBlock depositContract ommers withdrawals

end Evm
