import Evm.Validation

/-! What a header must be, given its parent. EELS: `fork.py`, `validate_header`. -/
namespace Evm

def minGasLimit : Nat := 5000
def maxGasLimit : Nat := 2 ^ 63 - 1
def maxExtraDataSize : Nat := 32
def elasticity : Nat := 2
def initialBaseFee : Word := 1000000000
def minDifficulty : Word := 131072
def blobBaseCost : Nat := 8192

/-- EELS: `vm/gas.py`, `calculate_blob_gas_price`. -/
def blobGasPrice (rules : Rules) (excessBlobGas : Nat) : Word :=
  Word.taylorExponential excessBlobGas rules.blobFeeUpdateFraction

/-- EELS: `vm/gas.py`, `calculate_excess_blob_gas`. -/
def nextExcessBlobGas (rules : Rules) (parent : Header) : Nat :=
  let total := parent.excessBlobGas + parent.blobGasUsed
  let target := Gas.perBlob * rules.targetBlobs
  -- Both sides of EIP-7918's comparison are divided by the base cost, so that neither wraps.
  let ratio := Word.ofNat (Gas.perBlob / blobBaseCost)
  let price := blobGasPrice rules parent.excessBlobGas
  let isBelowReserve := !Word.mulOverflows ratio price && ratio * price < parent.baseFee
  let scaledUse := parent.blobGasUsed * (rules.maxBlobs - rules.targetBlobs) / rules.maxBlobs
  if total < target then 0
  else if rules.blobReservePrice && isBelowReserve then parent.excessBlobGas + scaledUse
  else total - target

/-- EELS: `fork.py`, `calculate_base_fee_per_gas`. -/
def nextBaseFee (parentRules : Rules) (parent : Header) : Word :=
  let target := parent.gasLimit / elasticity
  let distance := max parent.gasUsed target - min parent.gasUsed target
  let change := Word.udiv (Word.udiv (parent.baseFee * Word.ofNat distance) (Word.ofNat target)) 8
  if !parentRules.baseFee then initialBaseFee
  else if parent.gasUsed ≤ target then parent.baseFee - change
  else parent.baseFee + (if change == 0 then 1 else change)

/-- EELS: `gray_glacier/fork.py` and its forerunners, `calculate_block_difficulty`. -/
def nextDifficulty (rules : Rules) (parent : Header) (timestamp : Nat) : Word :=
  let elapsed := timestamp - parent.timestamp
  let rise := if rules.difficultyRule == .eip100 && parent.hasOmmers then 2 else 1
  let interval := if rules.difficultyRule == .eip100 then 9 else 10
  let fall :=
    if rules.difficultyRule == .frontier then (if elapsed < 13 then 0 else 2)
    else min (elapsed / interval) (rise + 99)
  let unit := Word.udiv parent.difficulty 2048
  let adjusted := parent.difficulty + unit * Word.ofNat rise - unit * Word.ofNat fall
  let period := (parent.number + 1 - rules.bombDelay) / 100000
  let bomb := if period < 2 then 0 else Word.shl 1 (Word.ofNat (period - 2))
  if adjusted + bomb < minDifficulty then minDifficulty else adjusted + bomb

/-- EELS: `fork.py`, `check_gas_limit`. -/
def isValidGasLimit (limit parentLimit : Nat) : Bool :=
  let distance := max limit parentLimit - min limit parentLimit
  distance < parentLimit / 1024 && minGasLimit ≤ limit && limit ≤ maxGasLimit

/-- The parent hash, the roots and an Ethash seal are not checked here. -/
def validateHeader (rules parentRules : Rules) (header parent : Header) : Exec Unit := do
  require (header.number == parent.number + 1) .invalidNumber
  require (parent.timestamp < header.timestamp) .invalidTimestamp
  require (Bytes.length header.extraData ≤ maxExtraDataSize) .extraDataTooLong
  require (header.gasUsed ≤ header.gasLimit) .gasUsedAboveLimit
  let scale := if rules.baseFee && !parentRules.baseFee then elasticity else 1
  require (isValidGasLimit header.gasLimit (scale * parent.gasLimit)) .invalidGasLimit
  when rules.baseFee (require (header.baseFee == nextBaseFee parentRules parent) .invalidBaseFee)
  when rules.blobs do
    require (header.excessBlobGas == nextExcessBlobGas rules parent) .invalidExcessBlobGas
  if rules.proofOfStake then
    require (header.difficulty == 0) .invalidDifficulty
    require (header.nonce == 0) .invalidSeal
    require (!header.hasOmmers) .unexpectedOmmers
  else
    require (header.difficulty == nextDifficulty rules parent header.timestamp) .invalidDifficulty

end Evm
