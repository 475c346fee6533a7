import Std.Data.TreeMap.Basic
import Std.Data.TreeSet.Basic
import Evm.Environment
import Evm.Exit
import Evm.Records
import Evm.Rules

/-! The state of the machine, and the two monads that the specification is written in. -/
namespace Evm
open Std (TreeMap TreeSet)

/-- A storage holds no zeros. -/
abbrev Storage := TreeMap Word Word

structure Account where
  nonce : Nat := 0
  balance : Word := 0
  code : Bytes := Bytes.empty
  storage : Storage := {}

abbrev Accounts := TreeMap Address Account

/-- A place in an account's storage. -/
structure Slot where
  address : Address
  key : Word
  deriving Ord

/-- All that is undone when a frame fails. -/
structure World where
  accounts : Accounts := {}
  transient : TreeMap Slot Word := {}
  warmAccounts : TreeSet Address := {}
  warmSlots : TreeSet Slot := {}
  touched : TreeSet Address := {}
  created : TreeSet Address := {}
  doomed : TreeSet Address := {}
  logs : Array Log := #[]
  refund : Nat := 0

/-- EELS: `vm/__init__.py`, `Evm`, less the registers and what `World` holds. -/
structure Frame where
  message : Message := { kind := .call, caller := 0, gas := 0 }
  /-- The world to go back to if the frame fails. -/
  checkpoint : World := {}
  code : Bytes := Bytes.empty
  jumpDestinations : Array Bool := #[]
  memory : Bytes := Bytes.empty
  returnData : Bytes := Bytes.empty
  output : Bytes := Bytes.empty

structure Receipt where
  outcome : Exit
  cumulativeGasUsed : Nat
  logs : Array Log

/-- EELS: `vm/__init__.py`, `BlockOutput`. -/
structure BlockOutput where
  gasUsed : Nat := 0
  blobGasUsed : Nat := 0
  receipts : Array Receipt := #[]
  /-- The data of each type of request. -/
  requests : TreeMap Nat Bytes := {}

/--
Hashes and curves, which the specification takes as given: its theorems hold whatever these are.
Input and output are in the encoding of the precompile. A curve operation answers with no bytes
when its input is invalid, and a pairing check otherwise with a word that is 0 or 1.
-/
structure Oracles where
  keccak : Bytes → Word
  sha256 : Bytes → Bytes
  ripemd160 : Bytes → Bytes
  blake2f : Bytes → Bytes
  /-- From a hash, the parity of y, r and s: the signer's address as a word, or no bytes. -/
  recoverSigner : Word → Bool → Word → Word → Bytes
  /-- `base ^ exponent % modulus`, as long as the modulus; zeros for a modulus of zero. -/
  modularPower : Bytes → Bytes → Bytes → Bytes
  bn254Add : Bytes → Bytes
  bn254Mul : Bytes → Bytes
  bn254Pairing : Bytes → Bytes
  /-- From a commitment, z, y and a proof. -/
  verifyKzgProof : Bytes → Bytes → Bytes → Bytes → Bool
  blsG1Add : Bytes → Bytes
  blsG1Msm : Bytes → Bytes
  blsG2Add : Bytes → Bytes
  blsG2Msm : Bytes → Bytes
  blsPairing : Bytes → Bytes
  blsMapToG1 : Bytes → Bytes
  blsMapToG2 : Bytes → Bytes
  /-- From the hash, r, s, x and y, as 160 bytes. -/
  verifyP256 : Bytes → Bool

/-- The whole state but for the registers and the waiting frames. -/
structure Context where
  rules : Rules
  oracles : Oracles
  blockHashes : Word → Word
  block : BlockEnvironment
  transaction : TransactionEnvironment := { origin := 0, gasPrice := 0, blobHashes := [] }
  world : World
  /-- The accounts as they were when the transaction began. -/
  original : Accounts := {}
  frame : Frame := {}
  blockOutput : BlockOutput := {}

structure Registers where
  gas : Nat := 0
  stack : List Word := []
  /-- Where the running instruction is. -/
  pc : Nat := 0
  /-- Where the next one is. -/
  nextPc : Nat := 0

structure Machine where
  registers : Registers := {}
  context : Context
  /-- The frames that wait for a child, innermost first. EELS keeps them on Python's stack. -/
  waiting : List (Registers × Frame) := []

/-- An action that cannot fail, and neither sees nor changes the registers. -/
abbrev Access := StateM Context

/-- An action on the whole machine, which may end with an `Exit`. -/
abbrev Exec := EStateM Exit Machine

def Access.toExec {α : Type} (action : Access α) : Exec α
  | ⟨registers, context, waiting⟩ =>
    let (result, context) := action context
    .ok result ⟨registers, context, waiting⟩

instance : MonadLift Access Exec := ⟨Access.toExec⟩

/-- Runs `action` if `condition` holds. Unlike `if`, it does not copy what follows into the IR. -/
@[inline] def when (condition : Bool) (action : Exec Unit) : Exec Unit :=
  if condition then action else pure ()

@[inline] def require (condition : Bool) (otherwise : Exit) : Exec Unit :=
  when (!condition) (throw otherwise)

def forEach {α : Type} (items : List α) (action : α → Exec Unit) : Exec Unit := items.forM action

end Evm
