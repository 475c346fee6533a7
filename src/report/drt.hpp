// The results of `assay drt`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tools/drt/campaign.hpp"
#include "tools/drt/theorems.hpp"

namespace assay::report {

struct DrtRun {
    drt::Outcome outcome;
    /// Nothing for a replay.
    std::optional<uint64_t> seed;
    double seconds = 0;
    std::optional<std::string> saved_as;
};

std::string to_text(const drt::Audit& audit);
std::string to_text(const DrtRun& run);

/// One JSON document, in ASCII.
std::string to_json(const std::optional<DrtRun>& run, const std::optional<drt::Audit>& audit);

}  // namespace assay::report
