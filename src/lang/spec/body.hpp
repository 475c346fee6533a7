// The statements of a function, as Solidity.
#pragma once

#include "lang/spec/functions.hpp"

namespace assay::lang::spec {

struct BodyOptions {
    /// Whether a `requires` is tested, as a `guard` always is.
    bool checks_requires = false;
    /// Whether each `return ERROR` asserts the function's `ensures_err`.
    bool asserts_errors = false;
};

struct Body {
    Lines lines;
    Effects effects;
};

/// The function has a body, and `names` has its parameters.
Body write_body(const Function& function, Names& names, Functions& functions, BodyOptions options);

}  // namespace assay::lang::spec
