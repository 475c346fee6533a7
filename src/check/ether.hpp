#pragma once

#include "base/word.hpp"

namespace assay::check {

/// Every proof assumes that all ether together is less than this many wei.
inline constexpr Word all_ether = Word{1} << 128;

}  // namespace assay::check
