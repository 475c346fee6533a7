// The parts of a result in words, as every report gives them. None of it is escaped.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "check/result.hpp"

namespace assay::gate {
struct Decision;
}

namespace assay::report {

/// "assets = 1"
std::string describe(const check::NamedValue& value);
/// "src/Vault.sol:12"
std::string describe(const check::SourceLine& place);
/// One line if that fits, and otherwise a line for each argument.
std::vector<std::string> describe(const check::Call& call, bool with_sender);
/// What happens before the call, or in place of it.
std::vector<std::string> circumstances_of(const check::Call& call);
/// What qualifies the verdict.
std::vector<std::string> notes_on(const check::Result& result);

/// "Vault.supply"
std::string title_of(const check::Result& result);
/// All that a terminal shows below the line of the verdict.
std::string details_of(const check::Result& result);
/// "3 proved, 1 refuted"
std::string tally(std::span<const check::Result> results);
/// "slither failed, proofs degraded"
std::string describe_stages(const gate::Decision& decision);

}  // namespace assay::report
