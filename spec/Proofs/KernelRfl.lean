import Lean.Elab.Tactic.Basic

open Lean Elab Tactic in
/-- `rfl`, left for the kernel alone to check; the elaborator is far slower at unfolding the IR. -/
elab "kernel_rfl" : tactic => liftMetaFinishingTactic fun goal => do
  let some (_, left, _) := (← instantiateMVars (← goal.getType)).consumeMData.eq?
    | throwError "the goal is not an equation"
  goal.assign (← Meta.mkEqRefl left)
