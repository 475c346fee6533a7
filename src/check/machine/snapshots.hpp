// Snapshots of either machine, which may be restored in the middle of a transaction.
#pragma once

#include "check/cheats/state.hpp"

namespace assay::evm {
class Machine;
}
namespace assay::symbolic {
class Domain;
}

namespace assay::check {

std::shared_ptr<const Snapshot> snapshot_of(symbolic::Domain& domain);
std::shared_ptr<const Snapshot> snapshot_of(evm::Machine& machine);

void restore_to(symbolic::Domain& domain, const Snapshot& snapshot);
void restore_to(evm::Machine& machine, const Snapshot& snapshot);

/// The condition under which an account now holds what the snapshot's account did.
Term holds_same(symbolic::Domain& domain, term::Store& store, Term account,
                const StorageSnapshot& earlier);
Term holds_same(evm::Machine& machine, term::Store& store, Term account,
                const StorageSnapshot& earlier);

}  // namespace assay::check
