import Term.Meaning
