// What several commands print.
#pragma once

#include <span>
#include <string_view>

#include "check/result.hpp"

namespace assay::cli {

/// To standard error. The text may be anyone's.
void warn(std::string_view text);

/// For `LoadOptions::on_compile`.
void announce_compiling();

/// The results of a run that has ended, and the line that sums them up.
void show_results(std::span<const check::Result> results, double seconds, bool is_verbose);

}  // namespace assay::cli
