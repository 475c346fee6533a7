import Term.Rules
