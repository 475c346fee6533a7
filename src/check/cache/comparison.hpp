#pragma once

#include "check/cache/proof_cache.hpp"
#include "check/equiv/equiv.hpp"

namespace assay::check {

/// As `equiv::compare`, for sides that come from `side_of`. Its results lean on one another, so
/// they are cached together. The cache may be null.
std::vector<Result> recall_or_compare(ProofCache* cache, const equiv::Side& a, const equiv::Side& b,
                                      const equiv::Options& options);

}  // namespace assay::check
