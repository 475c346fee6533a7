import Lean.Meta.Tactic.Simp.RegisterCommand

/-- Unfolds the monad and the control primitives. -/
register_simp_attr primitives
