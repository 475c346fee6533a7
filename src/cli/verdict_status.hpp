#pragma once

#include <algorithm>
#include <span>

#include "check/result.hpp"
#include "cli/command.hpp"

namespace assay::cli {

/// A bounded run passes only if the user chose every one of its bounds.
inline ExitStatus exit_status(std::span<const check::Result> results) {
    const auto is_accepted = [](const check::Result& result) {
        return result.verdict == check::Verdict::proved ||
               (result.verdict == check::Verdict::bounded && !result.bounds.empty() &&
                std::ranges::all_of(result.bounds, &check::Bound::stated_by_user));
    };
    if (check::fold(results) == check::Verdict::refuted) return exit_failed;
    return !results.empty() && std::ranges::all_of(results, is_accepted) ? exit_passed
                                                                         : exit_undecided;
}

}  // namespace assay::cli
