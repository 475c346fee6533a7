#pragma once

#include <span>
#include <string>

#include "tools/doctor/doctor.hpp"

namespace assay::report {

std::string doctor_text(std::span<const doctor::Finding> findings, bool colour);
std::string doctor_json(std::span<const doctor::Finding> findings);

}  // namespace assay::report
