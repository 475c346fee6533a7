import Term.Pattern

/-! What the matcher in `src/term/rewrite.cpp` takes for granted of a rule. -/
namespace Term.Pattern

/-- The holes that matching binds. -/
def bound : Pattern → List Hole
  | hole name => [name]
  | literal _ | fact .. | query .. => []
  | unary _ a => a.bound
  | binary _ a b => a.bound ++ b.bound
  | ternary _ a b c => a.bound ++ b.bound ++ c.bound

/-- Whether the value is known without a model. -/
def isConstant : Pattern → Bool
  | hole name => name.kind == .constant || name.kind == .position
  | literal _ | fact .. => true
  | query _ a | unary _ a => a.isConstant
  | binary _ a b => a.isConstant && b.isConstant
  | ternary _ a b c => a.isConstant && b.isConstant && c.isConstant

/-- Whether a term can be built, once `holes` are bound. -/
def canBuild (holes : List Hole) : Pattern → Bool
  | literal number => number ≤ 256
  | hole name | fact _ name => holes.contains name
  | query which a => a.canBuild holes && (which == .same || which == .inverse || a.isConstant)
  | unary op a => op.arity == 1 && a.canBuild holes
  | binary op a b => op.arity == 2 && a.canBuild holes && b.canBuild holes
  | ternary op a b c =>
    op.arity == 3 && a.canBuild holes && b.canBuild holes && c.canBuild holes &&
      (op != .slice || b.isConstant && c.isConstant) && (op != .concat || c.isConstant)

/-- The matcher reads every query that it meets as `same`. -/
def canMatch : Pattern → Bool
  | literal _ | hole _ => true
  | fact .. => false
  | query which _ => which == .same
  | unary _ a => a.canMatch
  | binary _ a b => a.canMatch && b.canMatch
  | ternary _ a b c => a.canMatch && b.canMatch && c.canMatch

def isOperation : Pattern → Bool
  | unary .. | binary .. | ternary .. => true
  | _ => false

end Pattern

def Rule.isWellFormed (rule : Rule) : Bool :=
  rule.before.isOperation && rule.before.canMatch && rule.condition.isConstant &&
    [rule.before, rule.after, rule.condition].all (·.canBuild rule.before.bound)

end Term
