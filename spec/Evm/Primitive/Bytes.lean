import Evm.Primitive.Word

/-! Byte strings. Reading past the end gives zeros. -/
namespace Evm

abbrev Bytes := ByteArray

namespace Bytes

def empty : Bytes := ByteArray.empty

def length (bytes : Bytes) : Nat := bytes.size

def concat (first second : Bytes) : Bytes := first ++ second

def zeros (count : Nat) : Bytes := count.repeat (·.push 0) (ByteArray.emptyWithCapacity count)

/-- Exactly `size` bytes from `offset` on. EELS: `vm/memory.py`, `buffer_read`. -/
def slice (bytes : Bytes) (offset size : Nat) : Bytes :=
  let present := bytes.extract (min offset bytes.size) (min (offset + size) bytes.size)
  present ++ zeros (size - present.size)

/-- The number that the bytes spell, most significant first. -/
def toNat (bytes : Bytes) : Nat := bytes.foldl (fun n byte => n * 256 + byte.toNat) 0

def wordAt (bytes : Bytes) (offset : Word) : Word :=
  Word.ofNat (toNat (slice bytes offset.toNat 32))

/-- The low `size` bytes of a word, most significant first. `size` is at most 32. -/
def ofWord (word : Word) (size : Nat) : Bytes :=
  size.fold (fun i _ bytes => bytes.push (word.toNat >>> (8 * (size - 1 - i))).toUInt8) empty

def countZeros (bytes : Bytes) : Nat := bytes.foldl (fun n byte => if byte == 0 then n + 1 else n) 0

end Bytes
end Evm
