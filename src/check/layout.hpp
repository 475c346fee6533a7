#pragma once

#include "project/contract.hpp"
#include "symbolic/theory.hpp"

namespace assay::check {

/// Whether the layout shows that a slot holds the length of a dynamic array.
bool is_array_length(symbolic::Theory& theory, const project::StorageLayout& layout,
                     term::Term slot);

}  // namespace assay::check
