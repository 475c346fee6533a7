import Ir.Semantics
import Proofs.KernelRfl

/-!
The IR equals the specification. The rules and the oracles are part of the machine, so an equation
between actions holds for every fork and whatever the oracles answer.
-/
namespace Proofs
open Evm

/-- Each instruction's IR does what the specification says, gas and effects included. -/
theorem instructions_refine : Ir.instructions = Evm.instructions := by kernel_rfl

theorem beginFrame_refines : Ir.semantics.beginFrame = beginFrame := by kernel_rfl
theorem finishFrame_refines : Ir.semantics.finishFrame = finishFrame := by kernel_rfl
theorem leaveFrame_refines : Ir.semantics.leaveFrame = leaveFrame := by kernel_rfl
theorem resumeCaller_refines : Ir.semantics.resumeCaller = resumeCaller := by kernel_rfl

theorem semantics_refines : Ir.semantics = Evm.semantics := by
  have parts : Ir.semantics =
      ⟨tableOf Ir.instructions, Ir.semantics.beginFrame, Ir.semantics.finishFrame,
       Ir.semantics.leaveFrame, Ir.semantics.resumeCaller⟩ := by kernel_rfl
  rw [parts, instructions_refine, beginFrame_refines, finishFrame_refines, leaveFrame_refines,
    resumeCaller_refines, Evm.semantics]

theorem outsideFrame_refines : @Ir.outsideFrame = @Ir.checked runFrames := by
  unfold Ir.outsideFrame runFrames
  rw [semantics_refines]

/-- Running the IR equals the specification over a whole transaction. -/
theorem transaction_refines (tx : Transaction) :
    Ir.Of.processTransaction.run Ir.outsideFrame (tx, ()) = processTransaction tx := by
  rw [outsideFrame_refines]
  kernel_rfl

theorem header_refines (rules parentRules : Rules) (header parent : Header) :
    Ir.Of.validateHeader.run Ir.outsideFrame (rules, parentRules, header, parent, ()) =
      validateHeader rules parentRules header parent := by
  kernel_rfl

/-- And over a whole block, with its system calls, rewards, withdrawals and requests. -/
theorem block_refines (chainId : Word) (depositContract : Address) (isDaoBlock : Bool)
    (header : Header) (transactions : List Transaction) (ommers : List Header)
    (withdrawals : List Withdrawal) :
    Ir.Of.applyBody.run Ir.outsideFrame
        (chainId, depositContract, isDaoBlock, header, transactions, ommers, withdrawals, ()) =
      applyBody chainId depositContract isDaoBlock header transactions ommers withdrawals := by
  rw [outsideFrame_refines]
  kernel_rfl

end Proofs
