// The two translations of a query for Z3. Every model of the query gives a model of either formula,
// so `unsat` carries back. Some operations are only approximated, so `sat` has to be checked.
#pragma once

#include "solve/bounds.hpp"
#include "solve/smt.hpp"

namespace assay::solve {

/// Words as integers. Approximates bitwise operations on two unknown words, and the rarer ones.
Formula encode_integers(Smt& smt, const Circuit& circuit, const Bounds& bounds, Engine engine);

/// Words as bit-vectors. Approximates only powers with a wide exponent.
Formula encode_bit_vectors(Smt& smt, const Circuit& circuit);

}  // namespace assay::solve
