// The gate and its certificates, for a terminal and as JSON.
#pragma once

#include <string>

#include "gate/cert/verify.hpp"
#include "gate/decision.hpp"

namespace assay::report {

/// Its line, and then its findings.
std::string stage_text(const gate::Stage& stage, bool colour);

/// The last line of the gate's output.
std::string decision_text(const gate::Decision& decision, bool colour);

/// That of `prove`, with the decision and the stages.
std::string to_json(const gate::Decision& decision, double seconds);

std::string verification_text(const gate::Verification& verification, bool colour);
std::string to_json(const gate::Verification& verification);

}  // namespace assay::report
