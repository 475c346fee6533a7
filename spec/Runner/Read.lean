import Lean.Data.Json.Parser
import Evm

/-! Reading the specification's values from JSON, where numbers and bytes are in hexadecimal. -/
namespace Runner
open Evm Lean

class Read (α : Type) where
  read : Json → Except String α

/-- 16 for what is no digit. -/
def digitValue (byte : UInt8) : UInt8 :=
  if byte - 0x30 < 10 then byte - 0x30
  else if (byte ||| 0x20) - 0x61 < 6 then (byte ||| 0x20) - 0x57
  else 16

def parseHex (text : String) : Except String Bytes :=
  let digits := text.toUTF8
  let start := if text.startsWith "0x" then 2 else 0
  let rec pairs (count index : Nat) (bytes : Bytes) : Except String Bytes :=
    match count with
    | 0 => pure bytes
    | count + 1 =>
      -- With an odd number of digits, the first byte has only its low one.
      let high := if index == start then 0 else digitValue digits[index - 1]!
      let low := digitValue digits[index]!
      if high ||| low < 16 then pairs count (index + 2) (bytes.push (high <<< 4 ||| low))
      else throw "this is not hexadecimal"
  let count := (digits.size - start + 1) / 2
  pairs count (digits.size + 1 - 2 * count) (ByteArray.emptyWithCapacity count)

def toHex (bytes : Bytes) : String :=
  bytes.foldl (init := "0x") fun text byte =>
    (text.push (byte >>> 4).toNat.digitChar).push (byte &&& 0xf).toNat.digitChar

instance : Read Json := ⟨pure⟩
instance : Read Bool := ⟨Json.getBool?⟩
instance : Read String := ⟨Json.getStr?⟩
instance : Read Bytes := ⟨fun json => do parseHex (← json.getStr?)⟩

instance : Read Nat where
  read
    | .str text => Bytes.toNat <$> parseHex text
    | json => json.getNat?

instance {width : Nat} : Read (BitVec width) where
  read json := do
    let number : Nat ← Read.read json
    if h : number.log2 < width then
      return BitVec.ofNatLT number
        (Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right (by decide) h))
    else throw s!"this does not fit in {width} bits"

instance {α : Type} [Read α] : Read (List α) where
  read json := do (← json.getArr?).toList.mapM Read.read

/-- Puts the place before the cause of a failure. -/
@[inline] def within {α : Type} (place : String) (result : Except String α) : Except String α :=
  result.mapError (s!"{place}: {·}")

def field? {α : Type} [Read α] (json : Json) (key : String) : Except String (Option α) := do
  (← json.getObj?).get? key |>.mapM (within key <| Read.read ·)

def field {α : Type} [Read α] (json : Json) (key : String) : Except String α := do
  let some value ← field? json key | throw s!"{key} is missing"
  return value

def fieldOr {α : Type} [Read α] (json : Json) (key : String) (fallback : α) : Except String α :=
  return (← field? json key).getD fallback

/-- The members of an object whose keys are numbers. -/
def members {κ α : Type} [Read κ] [Read α] (json : Json) : Except String (List (κ × α)) := do
  (← json.getObj?).toList.mapM fun (key, value) =>
    within key do return (← Read.read (.str key), ← Read.read value)

instance : Read Storage where
  read json := return .ofList ((← members (κ := Word) (α := Word) json).filter (·.2 != 0))

instance : Read Account where
  read json := return {
    nonce := ← fieldOr json "nonce" 0, balance := ← fieldOr json "balance" 0
    code := ← fieldOr json "code" Bytes.empty, storage := ← fieldOr json "storage" {} }

instance : Read Accounts where
  read json := return .ofList (← members (κ := Address) json)

/-- The names that the test vectors use. -/
def forkNames : List (String × Rules) :=
  ("Merge", Rules.paris) :: List.zip [
    "Frontier", "Homestead", "EIP150", "EIP158", "Byzantium", "Constantinople",
    "ConstantinopleFix", "Istanbul", "MuirGlacier", "Berlin", "London", "ArrowGlacier",
    "GrayGlacier", "Paris", "Shanghai", "Cancun", "Prague", "Osaka"] Rules.all

instance : Read Rules where
  read json := do
    let some rules := forkNames.lookup (← json.getStr?) | throw "the fork is unknown"
    return rules

instance : Read Header where
  read json := return {
    parentHash := ← fieldOr json "parentHash" 0
    hasOmmers := ← fieldOr json "hasOmmers" false
    coinbase := ← fieldOr json "coinbase" 0
    difficulty := ← fieldOr json "difficulty" 0
    number := ← fieldOr json "number" 0
    gasLimit := ← fieldOr json "gasLimit" 0
    gasUsed := ← fieldOr json "gasUsed" 0
    timestamp := ← fieldOr json "timestamp" 0
    extraData := ← fieldOr json "extraData" Bytes.empty
    prevRandao := ← fieldOr json "prevRandao" 0
    nonce := ← fieldOr json "nonce" 0
    baseFee := ← fieldOr json "baseFee" 0
    blobGasUsed := ← fieldOr json "blobGasUsed" 0
    excessBlobGas := ← fieldOr json "excessBlobGas" 0
    parentBeaconRoot := ← fieldOr json "parentBeaconRoot" 0 }

end Runner
