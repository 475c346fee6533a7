#pragma once

#include <optional>

#include "check/cache/key.hpp"
#include "check/prove.hpp"

namespace assay::check {

/// Of all the options but the filter. Nothing if there is no cache, if a proof may read what cannot
/// be keyed, or if the run is wanted for more than its results.
std::optional<Key> key_for(std::string_view kind, const ProveOptions& options);

}  // namespace assay::check
