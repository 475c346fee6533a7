import Evm.Gas

/-!
EELS: `vm/instructions/arithmetic.py`, `comparison.py` and `bitwise.py`. Here and in the other
instruction files, an instruction has the name of its EELS function unless a comment gives another.
-/
namespace Evm.Op

@[inline] def unary (cost : Nat) (operation : Word → Word) : Exec Unit := do
  let x ← pop
  chargeBase cost
  push (operation x)

@[inline] def binary (cost : Nat) (operation : Word → Word → Word) : Exec Unit := do
  let x ← pop
  let y ← pop
  chargeBase cost
  push (operation x y)

@[inline] def modular (operation : Word → Word → Word → Word) : Exec Unit := do
  let x ← pop
  let y ← pop
  let modulus ← pop
  chargeBase Gas.mid
  push (operation x y modulus)

def add := binary Gas.veryLow (· + ·)
def sub := binary Gas.veryLow (· - ·)
def mul := binary Gas.low (· * ·)
def div := binary Gas.low Word.udiv
def sdiv := binary Gas.low Word.sdiv
def mod := binary Gas.low Word.umod
def smod := binary Gas.low Word.smod
def addmod := modular Word.addmod
def mulmod := modular Word.mulmod

def exp : Exec Unit := do
  let base ← pop
  let exponent ← pop
  chargeBase Gas.high
  let rules ← getRules
  charge (rules.exponentByteGas * byteLength exponent)
  push (Word.pow base exponent)

def signextend : Exec Unit := do
  let lastByte ← pop
  let value ← pop
  chargeBase Gas.low
  let spareBits := 248 - 8 * lastByte
  push (if lastByte < 31 then Word.ashr (Word.shl value spareBits) spareBits else value)

def lessThan := binary Gas.veryLow fun x y => Word.ofBool (x < y)
def greaterThan := binary Gas.veryLow fun x y => Word.ofBool (y < x)
def signedLessThan := binary Gas.veryLow fun x y => Word.ofBool (Word.slt x y)
def signedGreaterThan := binary Gas.veryLow fun x y => Word.ofBool (Word.slt y x)
def equal := binary Gas.veryLow fun x y => Word.ofBool (x == y)
def isZero := unary Gas.veryLow fun x => Word.ofBool (x == 0)

def bitwiseAnd := binary Gas.veryLow (· &&& ·)
def bitwiseOr := binary Gas.veryLow (· ||| ·)
def bitwiseXor := binary Gas.veryLow (· ^^^ ·)
def bitwiseNot := unary Gas.veryLow (~~~ ·)
def bitwiseShl := binary Gas.veryLow fun shift value => Word.shl value shift
def bitwiseShr := binary Gas.veryLow fun shift value => Word.lshr value shift
def bitwiseSar := binary Gas.veryLow fun shift value => Word.ashr value shift
def countLeadingZeros := unary Gas.low fun x => Word.ofNat (256 - x.bitLength)

def getByte : Exec Unit := do
  let index ← pop
  let value ← pop
  chargeBase Gas.veryLow
  push (if index < 32 then Word.lshr value (248 - 8 * index) &&& 0xff else 0)

end Evm.Op
