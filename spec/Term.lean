import Term.Integers
import Term.Rules
