// Audits the code at an address, from the state that a chain has after a block.
#pragma once

#include "chain/rpc/node_state.hpp"
#include "check/audit/audit.hpp"

namespace assay::scan {

/// Throws InputError if the address has no code, or the node fails.
check::Audit scan(chain::Node& node, const chain::Schedule& schedule,
                  const chain::HashedHeader& block, const Address& address,
                  const check::AuditOptions& options);

}  // namespace assay::scan
