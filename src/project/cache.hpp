#pragma once

#include <functional>

#include "project/build.hpp"

namespace assay::project {

/// Compiles only the sources that have changed, or whose imports have, since an earlier build with
/// the same set-up. Calls `on_compile`, if given, before a compiler runs.
Project build_with_cache(const Build& build, const std::function<void()>& on_compile);

}  // namespace assay::project
