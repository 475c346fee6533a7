import Ir.Meaning
import Ir.Programs

/-! The machine that runs the IR: the specification's step function, over the IR's parts. -/
namespace Ir
open Evm

/-- Nothing inside a frame runs frames itself. -/
abbrev insideFrame : Controller := checked (throw .outOfFuel)

def instructions : List Instruction :=
  Evm.instructions.zipWith
    (fun instruction (handler : Origin × Program [] .unit) =>
      { instruction with run := handler.2.run insideFrame () })
    handlers

def semantics : Semantics where
  table := tableOf instructions
  beginFrame := Of.beginFrame.run insideFrame ()
  finishFrame := Of.finishFrame.run insideFrame ()
  leaveFrame exit := Of.leaveFrame.run insideFrame (exit, ())
  resumeCaller exit := Of.resumeCaller.run insideFrame (exit, ())

/-- Transactions and blocks run their frames on the IR too. -/
def outsideFrame : Controller := checked semantics.run

end Ir
