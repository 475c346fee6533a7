import Evm

/-! The hashes and curves of `src/crypto`, which `oracles.cpp` hands to Lean. -/
namespace Runner
open Evm

namespace Native
@[extern "assay_keccak"] opaque keccak : @& Bytes → Bytes
@[extern "assay_sha256"] opaque sha256 : @& Bytes → Bytes
@[extern "assay_ripemd160"] opaque ripemd160 : @& Bytes → Bytes
@[extern "assay_blake2f"] opaque blake2f : @& Bytes → Bytes
@[extern "assay_recover"] opaque recover : @& Bytes → Bool → @& Bytes → @& Bytes → Bytes
@[extern "assay_address_of_key"] opaque addressOfKey : @& Bytes → Bytes
@[extern "assay_modexp"] opaque modularPower : @& Bytes → @& Bytes → @& Bytes → Bytes
@[extern "assay_bn254_add"] opaque bn254Add : @& Bytes → Bytes
@[extern "assay_bn254_mul"] opaque bn254Mul : @& Bytes → Bytes
@[extern "assay_bn254_pairing"] opaque bn254Pairing : @& Bytes → Bytes
@[extern "assay_kzg"] opaque verifyKzgProof : @& Bytes → @& Bytes → @& Bytes → @& Bytes → Bool
@[extern "assay_bls_g1_add"] opaque blsG1Add : @& Bytes → Bytes
@[extern "assay_bls_g1_msm"] opaque blsG1Msm : @& Bytes → Bytes
@[extern "assay_bls_g2_add"] opaque blsG2Add : @& Bytes → Bytes
@[extern "assay_bls_g2_msm"] opaque blsG2Msm : @& Bytes → Bytes
@[extern "assay_bls_pairing"] opaque blsPairing : @& Bytes → Bytes
@[extern "assay_bls_map_to_g1"] opaque blsMapToG1 : @& Bytes → Bytes
@[extern "assay_bls_map_to_g2"] opaque blsMapToG2 : @& Bytes → Bytes
@[extern "assay_p256"] opaque verifyP256 : @& Bytes → Bool
end Native

def oracles : Oracles where
  keccak data := Bytes.wordAt (Native.keccak data) 0
  sha256 := Native.sha256
  ripemd160 := Native.ripemd160
  blake2f := Native.blake2f
  recoverSigner hash parity r s :=
    Native.recover (Bytes.ofWord hash 32) parity (Bytes.ofWord r 32) (Bytes.ofWord s 32)
  modularPower := Native.modularPower
  bn254Add := Native.bn254Add
  bn254Mul := Native.bn254Mul
  bn254Pairing := Native.bn254Pairing
  verifyKzgProof := Native.verifyKzgProof
  blsG1Add := Native.blsG1Add
  blsG1Msm := Native.blsG1Msm
  blsG2Add := Native.blsG2Add
  blsG2Msm := Native.blsG2Msm
  blsPairing := Native.blsPairing
  blsMapToG1 := Native.blsMapToG1
  blsMapToG2 := Native.blsMapToG2
  verifyP256 := Native.verifyP256

/-- With no chain to ask, the hash of a block is that of its number in decimal. -/
def madeUpBlockHash (number : Word) : Word := oracles.keccak (toString number.toNat).toUTF8

/-- A machine that has entered no block yet. -/
def machineOf (rules : Rules) (accounts : Accounts) : Machine where
  context := {
    rules, oracles, blockHashes := madeUpBlockHash, world := { accounts }
    block := ⟨0, 0, 0, 0, 0, 0, 0, 0, 0⟩ }

end Runner
