import Ir.Syntax

/-! What an instruction needs and does, read off its IR, so that a block can be checked at once. -/
namespace Ir

structure Shape where
  /-- The sum of its `chargeBase`s. -/
  baseGas : Nat := 0
  /-- The least height of the stack at which it does not underflow. -/
  stackNeed : Nat := 0
  /-- How far above its first height the stack gets. -/
  stackGrowth : Nat := 0
  stackChange : Int := 0
  /-- Whether it can come to its end without an exit. -/
  returns : Bool := true
  /-- Whether it can exit, for a reason other than the stack and base gas. -/
  mayExit : Bool := false
  /-- Whether it jumps, reads or sets gas, or changes the frame. -/
  needsBoundary : Bool := false
  deriving DecidableEq

namespace Shape

def andThen (first second : Shape) : Shape where
  baseGas := first.baseGas + second.baseGas
  stackNeed := max first.stackNeed (second.stackNeed - first.stackChange).toNat
  stackGrowth := max first.stackGrowth (first.stackChange + second.stackGrowth).toNat
  stackChange := first.stackChange + second.stackChange
  returns := first.returns && second.returns
  mayExit := first.mayExit || second.mayExit
  needsBoundary := first.needsBoundary || second.needsBoundary

def either (one other : Shape) : Shape where
  baseGas := max one.baseGas other.baseGas
  stackNeed := max one.stackNeed other.stackNeed
  stackGrowth := max one.stackGrowth other.stackGrowth
  stackChange := if one.returns then one.stackChange else other.stackChange
  returns := one.returns || other.returns
  mayExit := one.mayExit || other.mayExit
  needsBoundary := one.needsBoundary || other.needsBoundary

/-- Whether no instruction may be charged ahead of time for coming after this one. -/
def endsBlock (shape : Shape) : Bool := shape.needsBoundary || !shape.returns

end Shape

def Control.shape {parameters : List Ty} {type : Ty} : Control parameters type → Shape
  | .pop => { stackNeed := 1, stackChange := -1 }
  | .popMany count => { stackNeed := count, stackChange := -count }
  | .push => { stackGrowth := 1, stackChange := 1 }
  | .peek depth | .exchange depth => { stackNeed := depth + 1 }
  | .chargeBase amount => { baseGas := amount }
  | .charge => { mayExit := true }
  | .programCounter | .immediate _ => {}
  | .jumpTo => { mayExit := true, needsBoundary := true }
  | .gasLeft | .returnGas | .burnGas | .openFrame | .closeFrame | .runFrames =>
    { needsBoundary := true }

def Program.shape {scope : List Ty} {type : Ty} : Program scope type → Shape
  | .result _ | .access .. => {}
  | .exit _ => { returns := false, mayExit := true }
  | .control operation _ => operation.shape
  | .define _ _ rest => rest.shape
  | .bind _ first rest => first.shape.andThen rest.shape
  | .branch _ ifTrue ifFalse => ifTrue.shape.either ifFalse.shape
  | .forEach _ _ body => Shape.either {} body.shape
  | .call _ body _ => body.shape

end Ir
