import Evm.Primitive.Bytes

/-! What running code can see of its call, its transaction and its block. -/
namespace Evm

/-- What opened a frame: an instruction, a transaction (`call` or `create`), or the protocol. -/
inductive CallKind
  | call | callCode | delegateCall | staticCall | create | create2 | system
  deriving DecidableEq, Repr

/-- The request that a frame serves. EELS: `vm/__init__.py`, `Message`. -/
structure Message where
  kind : CallKind
  caller : Address
  /-- The account whose storage and balance the code uses. A creation sets it on entry. -/
  target : Address := 0
  /-- The account whose code runs. -/
  codeAddress : Address := 0
  value : Word := 0
  gas : Nat
  depth : Nat := 0
  isStatic : Bool := false
  data : Bytes := Bytes.empty
  initCode : Bytes := Bytes.empty
  salt : Word := 0
  /-- Where the caller wants the output in its memory. -/
  outputOffset : Word := 0
  outputSize : Word := 0

/-- EELS: `vm/__init__.py`, `TransactionEnvironment`. -/
structure TransactionEnvironment where
  origin : Address
  gasPrice : Word
  blobHashes : List Word

/-- EELS: `vm/__init__.py`, `BlockEnvironment`. -/
structure BlockEnvironment where
  chainId : Word
  coinbase : Address
  number : Word
  timestamp : Word
  gasLimit : Nat
  difficulty : Word
  prevRandao : Word
  baseFee : Word
  blobBaseFee : Word

end Evm
