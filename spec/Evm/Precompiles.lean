import Evm.Precompiles.Bls
import Evm.Precompiles.Modexp

namespace Evm
open Precompile

/-- Runs what `isPrecompile` has recognised. EELS: `vm/precompiled_contracts/mapping.py`. -/
def runPrecompile (address : Address) (input : Bytes) : Exec Unit :=
  let number := (Word.ofAddress address).toNat
  if number == 1 then ecrecover input
  else if number == 2 then hashSha256 input
  else if number == 3 then hashRipemd160 input
  else if number == 4 then identity input
  else if number == 5 then modexp input
  else if number == 6 then altBn128Add input
  else if number == 7 then altBn128Mul input
  else if number == 8 then altBn128PairingCheck input
  else if number == 9 then blake2Compress input
  else if number == 10 then pointEvaluation input
  else if number == 11 then bls12G1Add input
  else if number == 12 then bls12G1Msm input
  else if number == 13 then bls12G2Add input
  else if number == 14 then bls12G2Msm input
  else if number == 15 then bls12Pairing input
  else if number == 16 then bls12MapFpToG1 input
  else if number == 17 then bls12MapFp2ToG2 input
  else p256verify input

end Evm
