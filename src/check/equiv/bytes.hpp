#pragma once

#include "check/equiv/inputs.hpp"

namespace assay::check::equiv {

/// Conditions of which one can hold, on the cursor's path, exactly when two byte strings differ.
/// They may have a fresh variable, for the place at which they do.
std::vector<Term> differences(Inputs& inputs, symbolic::Cursor& cursor, const Data& a,
                              const Data& b);

}  // namespace assay::check::equiv
