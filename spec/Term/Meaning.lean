import Evm.Primitive.Word

/-!
The operations of terms, and what they mean. There is one sort, the word, and every operation is
total. A Boolean is a word that is 0 or 1, as on the EVM, and a condition holds when it is not 0.
-/
namespace Term
open Evm

/-- `Op` of `src/term/term.hpp`, without the leaves and the uninterpreted functions. -/
inductive Op
  | add | sub | mul | div | sdiv | mod | smod | addMod | mulMod | exp | signExtend
  | lt | slt | eq | and | or | xor | not | byte | shl | shr | sar | clz
  | ite | slice | concat | addOverflows | mulOverflows | mulHigh | mulDiv
  deriving DecidableEq, Repr

/-- The word whose low `count` bits are set; all ones from 256 up. -/
def lowMask (count : Word) : Word := Word.shl 1 count - 1

/-- The `width` bits of `value` that start at bit `start`. -/
def slice (value start width : Word) : Word := Word.lshr value start &&& lowMask width

/-- `high`, over the low `width` bits of `low`. -/
def concat (high low width : Word) : Word := Word.shl high width ||| (low &&& lowMask width)

/-- SIGNEXTEND: `value`, extended from its byte `lastByte`, counted from the low end. -/
def signExtend (value lastByte : Word) : Word :=
  let spareBits := 248 - 8 * lastByte
  if lastByte < 31 then Word.ashr (Word.shl value spareBits) spareBits else value

/-- BYTE: byte `index` of `value`, counted from the high end. -/
def byte (value index : Word) : Word :=
  if index < 32 then Word.lshr value (248 - 8 * index) &&& 0xff else 0

/-- The high word of the 512-bit product. -/
def mulHigh (a b : Word) : Word := Word.ofNat (a.toNat * b.toNat / 2 ^ 256)

/-- The low word of the 512-bit product over `divisor`; zero for a divisor of zero. -/
def mulDiv (a b divisor : Word) : Word := Word.ofNat (a.toNat * b.toNat / divisor.toNat)

/-- The value of an operation. One of fewer than three operands ignores the rest. -/
def Op.apply (op : Op) (a b c : Word) : Word :=
  match op with
  | .add => a + b
  | .sub => a - b
  | .mul => a * b
  | .div => Word.udiv a b
  | .sdiv => Word.sdiv a b
  | .mod => Word.umod a b
  | .smod => Word.smod a b
  | .addMod => Word.addmod a b c
  | .mulMod => Word.mulmod a b c
  | .exp => Word.pow a b
  | .signExtend => Term.signExtend a b
  | .lt => Word.ofBool (a < b)
  | .slt => Word.ofBool (Word.slt a b)
  | .eq => Word.ofBool (a == b)
  | .and => a &&& b
  | .or => a ||| b
  | .xor => a ^^^ b
  | .not => ~~~a
  | .byte => Term.byte a b
  | .shl => Word.shl a b
  | .shr => Word.lshr a b
  | .sar => Word.ashr a b
  | .clz => Word.ofNat (256 - a.bitLength)
  | .ite => if a = 0 then c else b
  | .slice => Term.slice a b c
  | .concat => Term.concat a b c
  | .addOverflows => Word.ofBool (Word.addOverflows a b)
  | .mulOverflows => Word.ofBool (Word.mulOverflows a b)
  | .mulHigh => Term.mulHigh a b
  | .mulDiv => Term.mulDiv a b c

def Op.arity : Op → Nat
  | .not | .clz => 1
  | .addMod | .mulMod | .ite | .slice | .concat | .mulDiv => 3
  | _ => 2

/-- Whether the first two operands may change places. -/
def Op.commutes : Op → Bool
  | .add | .mul | .addMod | .mulMod | .eq | .and | .or | .xor
  | .addOverflows | .mulOverflows | .mulHigh | .mulDiv => true
  | _ => false

end Term
