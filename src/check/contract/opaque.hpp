#pragma once

#include <optional>
#include <span>
#include <vector>

#include "symbolic/theory.hpp"

namespace assay::check::contract {

/// The conditions with a variable for each product and quotient of two unknowns; nothing if they
/// have none. If these cannot hold, neither can the originals, and many claims, such as that a sum
/// is kept, do not depend on how an amount was computed.
std::optional<std::vector<term::Term>> with_opaque_products(symbolic::Theory& theory,
                                                            std::span<const term::Term> conditions);

}  // namespace assay::check::contract
