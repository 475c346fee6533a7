/-! The 64-bit primitives under the limb arithmetic. `src/base/carry.hpp` has them in C++. -/
namespace Ir

abbrev Limb := BitVec 64

/-- A limb and what it passes to the next one. -/
structure Carried where
  value : Limb
  carry : Limb

def Carried.ofNat (wide : Nat) : Carried := ⟨.ofNat 64 wide, .ofNat 64 (wide / 2 ^ 64)⟩

def addWithCarry (a b carry : Limb) : Carried := .ofNat (a.toNat + b.toNat + carry.toNat)

def subWithBorrow (a b borrow : Limb) : Carried :=
  ⟨a - b - borrow, if a.toNat < b.toNat + borrow.toNat then 1 else 0⟩

def multiplyAdd (a b c d : Limb) : Carried := .ofNat (a.toNat * b.toNat + c.toNat + d.toNat)

/-- The upper limb of the pair, shifted left by less than 64. -/
def funnelLeft (high low count : Limb) : Limb := high <<< count.toNat ||| low >>> (64 - count.toNat)

/-- The lower limb of the pair, shifted right by less than 64. -/
def funnelRight (high low count : Limb) : Limb :=
  low >>> count.toNat ||| high <<< (64 - count.toNat)

end Ir
