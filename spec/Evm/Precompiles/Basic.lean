import Evm.Gas

/-!
The precompiles that need only a price and a check of their input around an oracle.
EELS: the files of the same names in `vm/precompiled_contracts`.
-/
namespace Evm.Precompile

/-- Outputs what an oracle gave, which is nothing if it refused its input. -/
def answer (result : Bytes) : Exec Unit := do
  require (Bytes.length result != 0) .precompileFailure
  setOutput result

def secp256k1Order : Word := 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141

def ecrecover (input : Bytes) : Exec Unit := do
  charge 3000
  let hash := Bytes.wordAt input 0
  let v := Bytes.wordAt input 32
  let r := Bytes.wordAt input 64
  let s := Bytes.wordAt input 96
  let inRange := r != 0 && r < secp256k1Order && s != 0 && s < secp256k1Order
  when ((v == 27 || v == 28) && inRange) do
    let signer ← recoverSigner hash (v == 28) r s
    setOutput signer

def hashSha256 (input : Bytes) : Exec Unit := do
  charge (60 + 12 * wordCount (Bytes.length input))
  let hash ← sha256 input
  setOutput hash

def hashRipemd160 (input : Bytes) : Exec Unit := do
  charge (600 + 120 * wordCount (Bytes.length input))
  let hash ← ripemd160 input
  setOutput (Bytes.concat (Bytes.ofWord 0 12) hash)

def identity (input : Bytes) : Exec Unit := do
  charge (15 + 3 * wordCount (Bytes.length input))
  setOutput input

def altBn128Add (input : Bytes) : Exec Unit := do
  let rules ← getRules
  charge rules.bn254AddGas
  let sum ← bn254Add (Bytes.slice input 0 128)
  answer sum

def altBn128Mul (input : Bytes) : Exec Unit := do
  let rules ← getRules
  charge rules.bn254MulGas
  let product ← bn254Mul (Bytes.slice input 0 96)
  answer product

def altBn128PairingCheck (input : Bytes) : Exec Unit := do
  let rules ← getRules
  let size := Bytes.length input
  charge (rules.bn254PairingGas + rules.bn254PairGas * (size / 192))
  require (size % 192 == 0) .precompileFailure
  let verdict ← bn254Pairing input
  answer verdict

def blake2Compress (input : Bytes) : Exec Unit := do
  require (Bytes.length input == 213) .precompileFailure
  let rounds := Word.lshr (Bytes.wordAt input 0) 224
  charge rounds.toNat
  let isFinal := Word.lshr (Bytes.wordAt input 212) 248
  require (isFinal ≤ 1) .precompileFailure
  let state ← blake2f input
  setOutput state

def kzgVersion : Word := 1
def fieldElementsPerBlob : Word := 4096
def blsModulus : Word := 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001

def pointEvaluation (input : Bytes) : Exec Unit := do
  require (Bytes.length input == 192) .precompileFailure
  charge 50000
  let commitment := Bytes.slice input 96 48
  let digest ← sha256 commitment
  let versionedHash := Bytes.concat (Bytes.ofWord kzgVersion 1) (Bytes.slice digest 1 31)
  require (Bytes.wordAt versionedHash 0 == Bytes.wordAt input 0) .precompileFailure
  let z := Bytes.slice input 32 32
  let y := Bytes.slice input 64 32
  let isValid ← verifyKzgProof commitment z y (Bytes.slice input 144 48)
  require isValid .precompileFailure
  setOutput (Bytes.concat (Bytes.ofWord fieldElementsPerBlob 32) (Bytes.ofWord blsModulus 32))

def p256verify (input : Bytes) : Exec Unit := do
  charge 6900
  when (Bytes.length input == 160) do
    let isValid ← verifyP256 input
    when isValid (setOutput (Bytes.ofWord 1 32))

end Evm.Precompile
