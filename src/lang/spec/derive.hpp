// A body from the `ensures` that say what each changed place becomes. It is only a candidate: the
// proof that follows decides whether it meets them.
#pragma once

#include "lang/spec/names.hpp"

namespace assay::lang::spec {

/// Also gives it a `modifies` if it has none. `names` has its parameters and `result`.
Function with_derived_body(Function function, const Names& names);

}  // namespace assay::lang::spec
