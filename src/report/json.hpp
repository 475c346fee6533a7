#pragma once

#include <span>
#include <string>

#include "check/result.hpp"

namespace assay::check {
struct Audit;
}

namespace assay::report {

/// Rises when a member changes its meaning or goes away.
inline constexpr int json_version = 1;

/// One JSON document, in ASCII.
std::string to_json(std::span<const check::Result> results, std::span<const std::string> warnings,
                    double seconds);

/// The same, with the properties that do not apply.
std::string to_json(const check::Audit& audit, std::span<const std::string> warnings,
                    double seconds);

/// What Halmos writes for `--json-output`, so that scripts which read that go on working.
std::string to_halmos_json(std::span<const check::Result> results, bool is_minimal);

}  // namespace assay::report
