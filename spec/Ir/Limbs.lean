import Ir.Limbs.Carry

/-! Word arithmetic on four 64-bit limbs, as straight-line code that is printed to C++. -/
namespace Ir

/-- The least significant limb comes first. -/
structure Limbs where
  (l0 l1 l2 l3 : Limb)

namespace Limbs

def toWord (a : Limbs) : BitVec 256 := a.l3 ++ a.l2 ++ a.l1 ++ a.l0

def add (a b : Limbs) : Limbs :=
  let s0 := addWithCarry a.l0 b.l0 0
  let s1 := addWithCarry a.l1 b.l1 s0.carry
  let s2 := addWithCarry a.l2 b.l2 s1.carry
  let s3 := addWithCarry a.l3 b.l3 s2.carry
  ⟨s0.value, s1.value, s2.value, s3.value⟩

def sub (a b : Limbs) : Limbs :=
  let d0 := subWithBorrow a.l0 b.l0 0
  let d1 := subWithBorrow a.l1 b.l1 d0.carry
  let d2 := subWithBorrow a.l2 b.l2 d1.carry
  let d3 := subWithBorrow a.l3 b.l3 d2.carry
  ⟨d0.value, d1.value, d2.value, d3.value⟩

def less (a b : Limbs) : Bool :=
  let d0 := subWithBorrow a.l0 b.l0 0
  let d1 := subWithBorrow a.l1 b.l1 d0.carry
  let d2 := subWithBorrow a.l2 b.l2 d1.carry
  let d3 := subWithBorrow a.l3 b.l3 d2.carry
  d3.carry != 0

def equal (a b : Limbs) : Bool :=
  ((a.l0 ^^^ b.l0) ||| (a.l1 ^^^ b.l1) ||| (a.l2 ^^^ b.l2) ||| (a.l3 ^^^ b.l3)) == 0

/-- The count is below 256. -/
def shiftLeft (a : Limbs) (count : Limb) : Limbs :=
  let bits := count % 64
  let s0 := a.l0 <<< bits
  let s1 := funnelLeft a.l1 a.l0 bits
  let s2 := funnelLeft a.l2 a.l1 bits
  let s3 := funnelLeft a.l3 a.l2 bits
  let one := (count &&& 64) != 0
  let t0 := bif one then 0 else s0
  let t1 := bif one then s0 else s1
  let t2 := bif one then s1 else s2
  let t3 := bif one then s2 else s3
  let two := (count &&& 128) != 0
  ⟨bif two then 0 else t0, bif two then 0 else t1, bif two then t0 else t2, bif two then t1 else t3⟩

/-- The count is below 256. -/
def shiftRight (a : Limbs) (count : Limb) : Limbs :=
  let bits := count % 64
  let s0 := funnelRight a.l1 a.l0 bits
  let s1 := funnelRight a.l2 a.l1 bits
  let s2 := funnelRight a.l3 a.l2 bits
  let s3 := a.l3 >>> bits
  let one := (count &&& 64) != 0
  let t0 := bif one then s1 else s0
  let t1 := bif one then s2 else s1
  let t2 := bif one then s3 else s2
  let t3 := bif one then 0 else s3
  let two := (count &&& 128) != 0
  ⟨bif two then t2 else t0, bif two then t3 else t1, bif two then 0 else t2, bif two then 0 else t3⟩

def multiply (a b : Limbs) : Limbs :=
  let p00 := multiplyAdd a.l0 b.l0 0 0
  let p01 := multiplyAdd a.l1 b.l0 0 p00.carry
  let p02 := multiplyAdd a.l2 b.l0 0 p01.carry
  let p11 := multiplyAdd a.l0 b.l1 p01.value 0
  let p12 := multiplyAdd a.l1 b.l1 p02.value p11.carry
  let p22 := multiplyAdd a.l0 b.l2 p12.value 0
  let top := a.l3 * b.l0 + a.l2 * b.l1 + a.l1 * b.l2 + a.l0 * b.l3
  ⟨p00.value, p11.value, p22.value, top + p02.carry + p12.carry + p22.carry⟩

end Limbs
end Ir
