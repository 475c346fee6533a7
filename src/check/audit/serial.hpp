// Replays the calls of a re-entered transaction one after another, on the concrete EVM.
#pragma once

#include "check/contract/session.hpp"

namespace assay::check::properties {

/// Whether some transaction of the scenario ends with storage or payments that its successful
/// calls give in no order without nesting.
bool has_no_serial_order(contract::Session& session, const contract::Scenario& scenario,
                         const contract::Replay& replay);

}  // namespace assay::check::properties
