import Term.Rules.Arithmetic
import Term.Rules.Comparison
import Term.Rules.Logic
import Term.Rules.Packing
import Term.WellFormed

namespace Term

/-- Every rewrite rule. Of two that match, the earlier is used. -/
def rules : List Rule := Rules.arithmetic ++ Rules.packing ++ Rules.comparison ++ Rules.logic

end Term
