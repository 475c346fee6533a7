/-!
Arithmetic on 256-bit words. Besides what is defined here, the specification uses the wrapping
`+ - *`, the bitwise `&&& ||| ^^^ ~~~` and the unsigned comparisons of `BitVec`.

Every definition under `Evm/Primitive` is a primitive: the printer does not look inside it, and each
C++ domain supplies it by hand under the same name.
-/
namespace Evm

abbrev Word := BitVec 256
abbrev Address := BitVec 160

namespace Word

def ofNat (n : Nat) : Word := BitVec.ofNat 256 n
def ofBool (b : Bool) : Word := if b then 1 else 0
def ofAddress (address : Address) : Word := address.setWidth 256
def toAddress (word : Word) : Address := word.setWidth 160

/-! Division and remainder give zero for a divisor of zero. -/

def udiv (a b : Word) : Word := a / b
def umod (a b : Word) : Word := if b = 0 then 0 else a % b
def sdiv (a b : Word) : Word := BitVec.ofInt 256 (a.toInt.tdiv b.toInt)
def smod (a b : Word) : Word := if b = 0 then 0 else BitVec.ofInt 256 (a.toInt.tmod b.toInt)
def addmod (a b n : Word) : Word := if n = 0 then 0 else ofNat ((a.toNat + b.toNat) % n.toNat)
def mulmod (a b n : Word) : Word := if n = 0 then 0 else ofNat (a.toNat * b.toNat % n.toNat)

/-- `base ^ exponent`, by squaring so that it can be run. -/
def powNat (base : Word) (exponent : Nat) : Word :=
  if exponent = 0 then 1
  else (if exponent % 2 = 1 then base else 1) * powNat (base * base) (exponent / 2)

def pow (base exponent : Word) : Word := powNat base exponent.toNat

def slt (a b : Word) : Bool := BitVec.slt a b

/-! A shift by 256 or more moves every bit out; the cap keeps it cheap to run. -/

def shl (value shift : Word) : Word := value <<< min shift.toNat 256
def lshr (value shift : Word) : Word := value >>> min shift.toNat 256
def ashr (value shift : Word) : Word := value.sshiftRight (min shift.toNat 256)

def bitLength (word : Word) : Nat := if word = 0 then 0 else word.toNat.log2 + 1

def addOverflows (a b : Word) : Bool := a.toNat + b.toNat ≥ 2 ^ 256
def mulOverflows (a b : Word) : Bool := a.toNat * b.toNat ≥ 2 ^ 256

/--
`e ^ (numerator / denominator)` by its Taylor series in integers, capped at the greatest word.
A series that stays under the cap ends well within 1,024 terms.

EELS: `utils/numeric.py`, `taylor_exponential`.
-/
def taylorExponential (numerator denominator : Nat) : Word :=
  let addTerm := fun ((sum, term) : Nat × Nat) (i : Nat) =>
    (sum + term, term * numerator / (denominator * (i + 1)))
  let (sum, _) := (List.range 1024).foldl addTerm (0, denominator)
  ofNat (min (sum / denominator) (2 ^ 256 - 1))

end Word
end Evm
