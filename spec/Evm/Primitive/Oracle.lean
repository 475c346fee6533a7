import Evm.Machine

/-! The primitives that ask an oracle. `Oracles` says what each one takes and gives. -/
namespace Evm

def getOracles : Access Oracles := return (← get).oracles

def keccak (data : Bytes) : Access Word := return (← getOracles).keccak data
def sha256 (data : Bytes) : Access Bytes := return (← getOracles).sha256 data
def ripemd160 (data : Bytes) : Access Bytes := return (← getOracles).ripemd160 data
def blake2f (data : Bytes) : Access Bytes := return (← getOracles).blake2f data

def recoverSigner (hash : Word) (parity : Bool) (r s : Word) : Access Bytes :=
  return (← getOracles).recoverSigner hash parity r s

def modularPower (base exponent modulus : Bytes) : Access Bytes :=
  return (← getOracles).modularPower base exponent modulus

def verifyKzgProof (commitment z y proof : Bytes) : Access Bool :=
  return (← getOracles).verifyKzgProof commitment z y proof

def verifyP256 (input : Bytes) : Access Bool := return (← getOracles).verifyP256 input

def bn254Add (input : Bytes) : Access Bytes := return (← getOracles).bn254Add input
def bn254Mul (input : Bytes) : Access Bytes := return (← getOracles).bn254Mul input
def bn254Pairing (input : Bytes) : Access Bytes := return (← getOracles).bn254Pairing input
def blsG1Add (input : Bytes) : Access Bytes := return (← getOracles).blsG1Add input
def blsG1Msm (input : Bytes) : Access Bytes := return (← getOracles).blsG1Msm input
def blsG2Add (input : Bytes) : Access Bytes := return (← getOracles).blsG2Add input
def blsG2Msm (input : Bytes) : Access Bytes := return (← getOracles).blsG2Msm input
def blsPairing (input : Bytes) : Access Bytes := return (← getOracles).blsPairing input
def blsMapToG1 (input : Bytes) : Access Bytes := return (← getOracles).blsMapToG1 input
def blsMapToG2 (input : Bytes) : Access Bytes := return (← getOracles).blsMapToG2 input

end Evm
