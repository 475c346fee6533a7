import Evm
import Ir.Reify.Program

/-!
The IR of the specification. The IR of `Evm.f` is `Ir.Of.f`, and that of an instruction is
`Ir.Of.Opcode.NAME`. What is listed here is printed, with all that it calls.
-/
namespace Ir
open Evm

reify_instructions handlers

reify_routines routines :=
  [beginFrame, finishFrame, leaveFrame, resumeCaller, validateHeader, applyBody,
   allowsOmmerCount, allowsOmmerAge, allowsBlockSize, allowsExtraData]

end Ir
