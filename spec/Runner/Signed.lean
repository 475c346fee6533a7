import Runner.Oracles
import Runner.Rlp

/-! Signed transactions, as they travel. EELS: `transactions.py`. -/
namespace Runner
open Evm

def blankTransaction : Transaction where
  type := 0; hasChainId := false; chainId := 0; sender := 0; nonce := 0; gas := 0
  maxFeePerGas := 0; maxPriorityFeePerGas := 0; isCreation := false; to := 0; value := 0
  data := Bytes.empty; accessList := []; maxFeePerBlobGas := 0; blobHashes := []
  authorizations := []

/-- Reads an oracle's answer: an address as a word, or no bytes. -/
def addressIn (answer : Bytes) : Option Address :=
  if answer.isEmpty then none else (Bytes.wordAt answer 0).toAddress

def signerOf (message : Bytes) (parity : Nat) (r s : Word) (needsLowS : Bool) : Option Address := do
  guard (parity < 2 && (!needsLowS || s ≤ Precompile.secp256k1Order / 2))
  addressIn (oracles.recoverSigner (oracles.keccak message) (parity == 1) r s)

def typedMessage (type : Nat) (fields : List Rlp.Item) : Bytes :=
  Bytes.empty.push type.toUInt8 ++ Rlp.list (fields.map (·.encoded))

def decodeAccessEntry (item : Rlp.Item) : Option AccessEntry := do
  let [address, keys] ← item.items | none
  return { address := ← address.fixed 160, keys := ← (← keys.items).mapM (·.fixed 256) }

def decodeAuthorization (item : Rlp.Item) : Option Authorization := do
  let [chainId, delegate, nonce, parity, r, s] ← item.items | none
  let message := typedMessage 5 [chainId, delegate, nonce]
  let authority := signerOf message (← parity.number 1) (← r.word) (← s.word) true
  return {
    chainId := ← chainId.word, delegate := ← delegate.fixed 160, nonce := ← nonce.number 8
    isSigned := authority.isSome, authority := authority.getD 0 }

/-- The fields that every type has. Types 0 and 1 give their one price for both fees. -/
def decodeCommon (nonce priorityFee maxFee gas to value data : Rlp.Item) : Option Transaction := do
  let isCreation := (← to.bytes).isEmpty
  return { blankTransaction with
    nonce := ← nonce.number 8, gas := ← gas.number 8
    maxPriorityFeePerGas := ← priorityFee.word, maxFeePerGas := ← maxFee.word
    isCreation, to := ← if isCreation then some 0 else to.fixed 160
    value := ← value.word, data := ← data.bytes }

def decodeLegacy (rules : Rules) (fields : List Rlp.Item) : Option Transaction := do
  let [nonce, price, gas, to, value, data, v, r, s] := fields | none
  let v ← v.number 32
  guard (v == 27 || v == 28 || v ≥ 35)
  let chainId := (v - 35) / 2
  let protection := if v ≥ 35 then [chainId, 0, 0].map Rlp.number else []
  let message := Rlp.list ((fields.take 6).map (·.encoded) ++ protection)
  return { ← decodeCommon nonce price price gas to value data with
    hasChainId := v ≥ 35, chainId := Word.ofNat chainId
    sender := ← signerOf message ((v + 1) % 2) (← r.word) (← s.word) rules.lowSignatures }

def decodeTyped (type : Nat) (fields : List Rlp.Item) : Option Transaction := do
  let (signed, [parity, r, s]) := fields.splitAt (fields.length - 3) | none
  let chainId :: nonce :: priorityFee :: rest := signed | none
  let maxFee :: gas :: to :: value :: data :: accessList :: extra :=
    if type == 1 then priorityFee :: rest else rest | none
  let tx := { ← decodeCommon nonce priorityFee maxFee gas to value data with
    type, hasChainId := true, chainId := ← chainId.word
    accessList := ← (← accessList.items).mapM decodeAccessEntry
    sender := ← signerOf (typedMessage type signed) (← parity.number 1) (← r.word) (← s.word) true }
  match type, extra with
  | 1, [] | 2, [] => return tx
  | 3, [fee, hashes] =>
    let blobHashes ← (← hashes.items).mapM (·.fixed 256)
    return { tx with maxFeePerBlobGas := ← fee.word, blobHashes }
  | 4, [list] => return { tx with authorizations := ← (← list.items).mapM decodeAuthorization }
  | _, _ => none

/-- Nothing if the encoding or the signature is invalid. -/
def decodeTransaction (rules : Rules) (bytes : Bytes) : Option Transaction := do
  let first := (← bytes[0]?).toNat
  if first ≥ 0xc0 then decodeLegacy rules (← (← Rlp.decode bytes).items)
  else decodeTyped first (← (← Rlp.decode (bytes.extract 1 bytes.size)).items)

end Runner
