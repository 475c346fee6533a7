import Runner.Oracles
import Runner.Rlp

/-! The state root and the hash of logs. The trie is that of the Yellow Paper, appendix D. -/
namespace Runner
open Evm

def nibbleAt (key : Bytes) (index : Nat) : UInt8 :=
  if index % 2 == 0 then key[index / 2]! >>> 4 else key[index / 2]! &&& 0xf

/-- The nibbles of a key from `start` up to `stop`, in the hex-prefix encoding. -/
def encodePath (key : Bytes) (start stop : Nat) (isLeaf : Bool) : Bytes :=
  let flag : UInt8 := if isLeaf then 0x20 else 0
  let odd := (stop - start) % 2
  let first := if odd == 1 then flag + 0x10 + nibbleAt key start else flag
  Rlp.string <| ((stop - start) / 2).fold (init := (ByteArray.emptyWithCapacity 33).push first)
    fun i _ path =>
      let index := start + odd + 2 * i
      path.push (nibbleAt key index <<< 4 ||| nibbleAt key (index + 1))

def referenceTo (node : Bytes) : Bytes :=
  if node.size < 32 then node else Rlp.string (Native.keccak node)

def emptyNode : Bytes := Rlp.string Bytes.empty

/-- The node over entries whose keys, distinct hashes, agree in their first `depth` nibbles. -/
partial def nodeOf (depth : Nat) : List (Bytes × Bytes) → Bytes
  | [] => emptyNode
  | [(key, value)] => Rlp.list [encodePath key depth 64 true, Rlp.string value]
  | entries@((key, _) :: others) => Id.run do
    let mut shared := depth
    while others.all (nibbleAt ·.1 shared == nibbleAt key shared) do shared := shared + 1
    if shared > depth then
      return Rlp.list [encodePath key depth shared false, referenceTo (nodeOf shared entries)]
    let children := entries.foldl (init := Array.replicate 16 []) fun children entry =>
      children.modify (nibbleAt entry.1 depth).toNat (entry :: ·)
    return Rlp.list ((children.map (referenceTo <| nodeOf (depth + 1) ·)).push emptyNode).toList

/-- The root of a trie whose keys are hashed. -/
def secureRoot (entries : List (Bytes × Bytes)) : Bytes :=
  Native.keccak (nodeOf 0 (entries.map fun (key, value) => (Native.keccak key, value)))

def storageRoot (storage : Storage) : Bytes :=
  secureRoot (storage.toList.map fun (key, value) => (Bytes.ofWord key 32, Rlp.number value.toNat))

def stateRoot (accounts : Accounts) : Bytes :=
  secureRoot <| accounts.toList.map fun (address, account) =>
    (addressBytes address, Rlp.list [
      Rlp.number account.nonce, Rlp.number account.balance.toNat,
      Rlp.string (storageRoot account.storage), Rlp.string (Native.keccak account.code)])

def logsHash (logs : Array Log) : Bytes :=
  Native.keccak <| Rlp.list <| logs.toList.map fun log => Rlp.list [
    Rlp.string (addressBytes log.address),
    Rlp.list (log.topics.map (Rlp.string <| Bytes.ofWord · 32)),
    Rlp.string log.data]

end Runner
