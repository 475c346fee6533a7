#pragma once

#include "project/contract.hpp"
#include "symbolic/theory.hpp"

namespace assay::check {

/// A condition under which the layout shows a slot to hold the length of a dynamic array.
term::Term is_array_length(symbolic::Theory& theory, const project::StorageLayout& layout,
                           term::Term slot);

}  // namespace assay::check
