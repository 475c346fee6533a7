import Evm.Gas

/-! Modular exponentiation and its three prices. EELS: `vm/precompiled_contracts/modexp.py`. -/
namespace Evm.Precompile

def maxModexpSize : Nat := 1024

/-- The work of one multiplication of numbers `size` bytes long. EELS: `complexity`. -/
def modexpComplexity (pricing : ModexpPricing) (size : Nat) : Nat :=
  let limbs := (size + 7) / 8
  if pricing == .eip7883 then (if size ≤ 32 then 16 else 2 * limbs * limbs)
  else if pricing == .eip2565 then limbs * limbs
  else if size ≤ 64 then size * size
  else if size ≤ 1024 then size * size / 4 + 96 * size - 3072
  else size * size / 16 + 480 * size - 199680

/-- `head` is the number in the first 32 bytes of the exponent. EELS: `iterations`. -/
def modexpIterations (pricing : ModexpPricing) (exponentSize : Nat) (head : Word) : Nat :=
  let perByte := if pricing == .eip7883 then 16 else 8
  max 1 (perByte * (exponentSize - 32) + (head.bitLength - 1))

/-- EELS: `gas_cost`. -/
def modexpCost (pricing : ModexpPricing) (size exponentSize : Nat) (head : Word) : Nat :=
  let work := modexpComplexity pricing size * modexpIterations pricing exponentSize head
  if pricing == .eip7883 then max 500 work
  else if pricing == .eip2565 then max 200 (work / 3)
  else work / 20

def modexp (input : Bytes) : Exec Unit := do
  let rules ← getRules
  let baseSize := (Bytes.wordAt input 0).toNat
  let exponentSize := (Bytes.wordAt input 32).toNat
  let modulusSize := (Bytes.wordAt input 64).toNat
  let size := max baseSize modulusSize
  when rules.limitsModexp (require (max size exponentSize ≤ maxModexpSize) .precompileFailure)
  let exponentStart := 96 + baseSize
  let firstWord := Bytes.wordAt (Bytes.slice input exponentStart 32) 0
  let head := Word.lshr firstWord (Word.ofNat (8 * (32 - min 32 exponentSize)))
  charge (modexpCost rules.modexpPricing size exponentSize head)
  when (modulusSize != 0) do
    let base := Bytes.slice input 96 baseSize
    let exponent := Bytes.slice input exponentStart exponentSize
    let modulus := Bytes.slice input (exponentStart + exponentSize) modulusSize
    let power ← modularPower base exponent modulus
    setOutput power

end Evm.Precompile
