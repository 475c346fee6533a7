// Decides equations between sums by collecting like terms, modulo 2^256.
#pragma once

#include "solve/circuit.hpp"

namespace assay::solve {

/// Whether a condition denies an equation whose sides are the same sum, however each is grouped.
bool denies_identity(const Circuit& circuit);

}  // namespace assay::solve
