import Evm.Frames
import Ir.Syntax

/-! What an instruction needs and does, read off its IR, so that a block can be checked at once. -/
namespace Ir
open Evm

/-- An exit by which a frame loses its gas and all that it did. Its caller cannot tell which. -/
def isFault (exit : Exit) : Bool := exit != .success && exit != .call && !keepsGas exit

structure Shape where
  /-- The sum of its `chargeBase`s. -/
  baseGas : Nat := 0
  /-- The least height of the stack at which it does not underflow. -/
  stackNeed : Nat := 0
  /-- How far above its first height the stack gets. -/
  stackGrowth : Nat := 0
  stackChange : Int := 0
  /-- Whether it uses the stack or charges base gas. -/
  usesChecks : Bool := false
  /-- Whether it can come to its end without an exit. -/
  returns : Bool := true
  /-- Whether it can exit, for a reason other than the stack and base gas. -/
  mayExit : Bool := false
  /-- Whether it can open a frame, or exit without a fault. -/
  mayLeave : Bool := false
  readsGas : Bool := false
  jumps : Bool := false
  /-- Whether the four numbers are exact on every path, so that they may be checked up front. -/
  isExact : Bool := true

namespace Shape

/-- Whether it must have the true amount of gas, with nothing paid in advance. -/
def needsTrueGas (shape : Shape) : Bool := shape.readsGas || shape.mayLeave

def endsBlock (shape : Shape) : Bool := shape.needsTrueGas || shape.jumps || !shape.returns

def andThen (first second : Shape) : Shape where
  baseGas := first.baseGas + second.baseGas
  stackNeed :=
    if first.mayLeave then first.stackNeed
    else max first.stackNeed (second.stackNeed - first.stackChange).toNat
  stackGrowth :=
    if first.mayLeave then first.stackGrowth
    else max first.stackGrowth (first.stackChange + second.stackGrowth).toNat
  stackChange := first.stackChange + second.stackChange
  usesChecks := first.usesChecks || second.usesChecks
  returns := first.returns && second.returns
  mayExit := first.mayExit || second.mayExit
  mayLeave := first.mayLeave || second.mayLeave
  readsGas := first.readsGas || second.readsGas
  jumps := first.jumps || second.jumps
  isExact := first.isExact && second.isExact && (!first.needsTrueGas || second.baseGas == 0) &&
    (!first.mayLeave || !second.usesChecks)

def either (one other : Shape) : Shape := { one with
  usesChecks := one.usesChecks || other.usesChecks
  returns := one.returns || other.returns
  mayExit := one.mayExit || other.mayExit
  mayLeave := one.mayLeave || other.mayLeave
  readsGas := one.readsGas || other.readsGas
  jumps := one.jumps || other.jumps
  isExact := one.isExact && other.isExact && one.baseGas == other.baseGas &&
    one.stackNeed == other.stackNeed && one.stackGrowth == other.stackGrowth &&
    one.stackChange == other.stackChange }

end Shape

def Control.shape {parameters : List Ty} {type : Ty} : Control parameters type → Shape
  | .pop => { usesChecks := true, stackNeed := 1, stackChange := -1 }
  | .popMany count => { usesChecks := true, stackNeed := count, stackChange := -count }
  | .push => { usesChecks := true, stackGrowth := 1, stackChange := 1 }
  | .peek depth | .exchange depth => { usesChecks := true, stackNeed := depth + 1 }
  | .chargeBase amount => { usesChecks := true, baseGas := amount }
  | .charge => { mayExit := true }
  | .programCounter | .immediate _ => {}
  | .jumpTo => { mayExit := true, jumps := true }
  | .gasLeft => { readsGas := true }
  | .openFrame => { mayLeave := true }
  | .returnGas | .burnGas | .closeFrame | .runFrames => { isExact := false }

def Expr.isFault {scope : List Ty} : Expr scope .exit → Bool
  | .literal _ exit => Ir.isFault exit
  | _ => false

def Program.shape {scope : List Ty} {type : Ty} : Program scope type → Shape
  | .result _ | .access .. => {}
  | .exit reason => { returns := false, mayExit := true, mayLeave := !reason.isFault }
  | .control operation _ => operation.shape
  | .define _ _ rest => rest.shape
  | .bind _ first rest => first.shape.andThen rest.shape
  | .branch _ ifTrue ifFalse => ifTrue.shape.either ifFalse.shape
  | .forEach _ _ body => { mayExit := body.shape.mayExit, isExact := false }
  | .call _ body _ => body.shape

end Ir
