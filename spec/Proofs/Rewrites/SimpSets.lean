import Lean.Meta.Tactic.Simp.RegisterCommand

/-- Turns a pattern's value into words, and Boolean words into propositions. -/
register_simp_attr to_words
/-- Turns words into natural numbers. -/
register_simp_attr to_numbers
/-- Turns words into natural numbers, where `omega` shows that nothing wraps. -/
register_simp_attr to_positions
/-- Turns words into their bits. -/
register_simp_attr to_bits
/-- The proof of each rule. -/
register_simp_attr sound_rules
