import Evm.Primitive.Bytes

/-!
Transactions and blocks as execution sees them: decoded, and with their signers recovered.
-/
namespace Evm

/-- One entry of an access list. EELS: `transactions.py`, `Access`. -/
structure AccessEntry where
  address : Address
  keys : List Word

/-- EELS: `fork_types.py`, `Authorization`. -/
structure Authorization where
  chainId : Word
  delegate : Address
  nonce : Nat
  /-- Whether the signature is valid; only then does `authority` mean anything. -/
  isSigned : Bool
  authority : Address

/-- A transaction of any type. What its type lacks is zero or empty. EELS: `transactions.py`. -/
structure Transaction where
  type : Nat
  /-- False only for a legacy transaction that is signed for any chain. -/
  hasChainId : Bool
  chainId : Word
  sender : Address
  nonce : Nat
  gas : Nat
  /-- For types 0 and 1, this and the priority fee are both the gas price. -/
  maxFeePerGas : Word
  maxPriorityFeePerGas : Word
  isCreation : Bool
  to : Address
  value : Word
  data : Bytes
  accessList : List AccessEntry
  maxFeePerBlobGas : Word
  blobHashes : List Word
  authorizations : List Authorization

/-- EELS: `blocks.py`, `Log`. -/
structure Log where
  address : Address
  topics : List Word
  data : Bytes

/-- EELS: `blocks.py`, `Withdrawal`. -/
structure Withdrawal where
  index : Nat
  validatorIndex : Nat
  address : Address
  gwei : Nat

/-- The fields of a header that the rules read; those that its fork lacks are zero. -/
structure Header where
  parentHash : Word
  hasOmmers : Bool
  coinbase : Address
  difficulty : Word
  number : Nat
  gasLimit : Nat
  gasUsed : Nat
  timestamp : Nat
  extraData : Bytes
  prevRandao : Word
  nonce : Nat
  baseFee : Word
  blobGasUsed : Nat
  excessBlobGas : Nat
  parentBeaconRoot : Word

end Evm
