// What is proved, checked and trusted in this build, as spec/Ledger printed it.
#pragma once

#include <string>

namespace assay::report {

std::string ledger_text();

/// Each instruction on each fork: proved, not proved, or absent.
std::string coverage_text();

/// Both of the above.
std::string ledger_json();

}  // namespace assay::report
