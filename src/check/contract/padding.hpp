#pragma once

#include "project/contract.hpp"
#include "symbolic/domain.hpp"

namespace assay::check::contract {

/// That the words of a static value, from `offset` on, have the padding that a decoder demands.
term::Term is_clean(symbolic::Domain& domain, const project::AbiType& type,
                    const symbolic::Data& data, size_t& offset);

}  // namespace assay::check::contract
