namespace Evm

/-- Why a frame stopped running, or why a transaction or block is invalid. -/
inductive Exit
  -- The frame succeeded.
  | success
  -- The frame has opened a child, and goes on when that ends.
  | call
  -- The frame failed, and keeps its gas.
  | revert | callTooDeep | insufficientBalance | nonceOverflow
  -- The frame failed, and loses its gas. EELS: `vm/exceptions.py`.
  | outOfGas | stackUnderflow | stackOverflow | invalidOpcode | invalidJump | writeInStaticContext
  | returnDataOutOfBounds | addressCollision | codeTooLarge | invalidCodePrefix | initCodeTooLarge
  | precompileFailure
  -- The transaction is invalid, and nothing has changed.
  | typeNotSupported | wrongChainId | intrinsicGasTooLow | gasLimitAboveCap | blockGasExceeded
  | priorityFeeAboveMaxFee | maxFeeBelowBaseFee | nonceTooLow | nonceTooHigh | insufficientFunds
  | senderHasCode | typeCannotCreate | noBlobs | tooManyBlobs | blockBlobGasExceeded
  | invalidBlobHash | maxBlobFeeTooLow | noAuthorizations
  -- The block is invalid.
  | invalidNumber | invalidTimestamp | invalidGasLimit | gasUsedAboveLimit | invalidBaseFee
  | invalidDifficulty | invalidSeal | unexpectedOmmers | extraDataTooLong | invalidExcessBlobGas
  | invalidDepositLog | systemContractMissing | systemCallFailed
  -- `runFrames` gave up, which enough fuel rules out.
  | outOfFuel
  deriving DecidableEq, Repr

end Evm
