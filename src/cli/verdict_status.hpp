#pragma once

#include <algorithm>
#include <span>

#include "check/result.hpp"
#include "cli/command.hpp"

namespace assay::cli {

inline ExitStatus exit_status(std::span<const check::Result> results) {
    if (check::fold(results) == check::Verdict::refuted) return exit_failed;
    const bool all_pass = !results.empty() && std::ranges::all_of(results, check::passes);
    return all_pass ? exit_passed : exit_undecided;
}

}  // namespace assay::cli
