import Evm.Primitive.Bytes

/-! Recursive Length Prefix (Yellow Paper, appendix B). -/
namespace Runner.Rlp
open Evm

/-- Most significant first, with no leading zero. -/
def digitsOf (number : Nat) : Bytes :=
  if number == 0 then Bytes.empty else Bytes.ofWord (Word.ofNat number) (number.log2 / 8 + 1)

def withHeader (base : Nat) (payload : Bytes) : Bytes :=
  let start := ByteArray.emptyWithCapacity (payload.size + 9)
  if payload.size < 56 then start.push (base + payload.size).toUInt8 ++ payload
  else
    let size := digitsOf payload.size
    start.push (base + 55 + size.size).toUInt8 ++ size ++ payload

def string (bytes : Bytes) : Bytes :=
  if bytes.size == 1 && bytes[0]! < 0x80 then bytes else withHeader 0x80 bytes

def number (value : Nat) : Bytes := string (digitsOf value)

/-- The items are already encoded. -/
def list (items : List Bytes) : Bytes := withHeader 0xc0 (items.foldl (· ++ ·) Bytes.empty)

structure Item where
  isList : Bool
  payload : Bytes
  encoded : Bytes

/-- The item that starts at `offset`, if it is in the one canonical form. -/
def itemAt (bytes : Bytes) (offset : Nat) : Option Item := do
  let first := (← bytes[offset]?).toNat
  let isList := first ≥ 0xc0
  let tag := first - (if isList then 0xc0 else 0x80)
  let start := if first < 0x80 then offset else offset + 1 + (tag - 55)
  let size :=
    if first < 0x80 then 1
    else if tag < 56 then tag
    else Bytes.toNat (bytes.extract (offset + 1) start)
  guard (start + size ≤ bytes.size)
  let payload := bytes.extract start (start + size)
  let encoded := bytes.extract offset (start + size)
  guard (encoded == if isList then withHeader 0xc0 payload else string payload)
  return { isList, payload, encoded }

def decode (bytes : Bytes) : Option Item := (itemAt bytes 0).filter (·.encoded.size == bytes.size)

namespace Item

def items (item : Item) : Option (List Item) := do
  guard item.isList
  let mut found := #[]
  let mut offset := 0
  while offset < item.payload.size do
    let next ← itemAt item.payload offset
    offset := offset + next.encoded.size
    found := found.push next
  return found.toList

def bytes (item : Item) : Option Bytes := if item.isList then none else item.payload

/-- A number of at most `size` bytes. -/
def number (item : Item) (size : Nat) : Option Nat := do
  let digits ← item.bytes
  guard (digits.size ≤ size && digits[0]? != some 0)
  return Bytes.toNat digits

def word (item : Item) : Option Word := Word.ofNat <$> item.number 32

/-- A string of exactly `width` bits. -/
def fixed (item : Item) (width : Nat) : Option (BitVec width) := do
  let digits ← item.bytes
  guard (8 * digits.size == width)
  return BitVec.ofNat width (Bytes.toNat digits)

end Item
end Runner.Rlp
