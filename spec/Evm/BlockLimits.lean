import Evm.Header

/-!
Limits on a block that need neither its ancestors nor its state. Its caller encodes the block, and
finds which headers are its ancestors and their children.
-/
namespace Evm

def maxOmmers : Nat := 2
def maxOmmerAge : Nat := 6
/-- Ten MiB, less a margin of two for the beacon block. -/
def maxBlockSize : Nat := 8388608
/-- "dao-hard-fork" in ASCII, at the start of a word. -/
def daoMark : Word := 0x64616f2d686172642d666f726b00000000000000000000000000000000000000
def daoMarkSize : Nat := 13
def daoMarkedBlocks : Nat := 10

/-- EELS: `gray_glacier/fork.py`, `validate_ommers`. -/
def allowsOmmerCount (ommers : List Header) : Exec Bool :=
  return count ommers ≤ maxOmmers

/-- EELS: `gray_glacier/fork.py`, `validate_ommers`. -/
def allowsOmmerAge (header ommer : Header) : Exec Bool :=
  return ommer.number < header.number && header.number - ommer.number ≤ maxOmmerAge

/-- `size` is that of the block's RLP. EELS: `osaka/fork.py`, `state_transition`. -/
def allowsBlockSize (rules : Rules) (size : Nat) : Exec Bool :=
  return !rules.limitsBlockSize || size ≤ maxBlockSize

/-- The first blocks of the DAO fork say so. EELS: `dao_fork/fork.py`, `validate_header`. -/
def allowsExtraData (daoBlock : Nat) (header : Header) : Exec Bool :=
  let needsMark := daoBlock ≤ header.number && header.number - daoBlock < daoMarkedBlocks
  let hasMark :=
    Bytes.length header.extraData == daoMarkSize && Bytes.wordAt header.extraData 0 == daoMark
  return !needsMark || hasMark

end Evm
