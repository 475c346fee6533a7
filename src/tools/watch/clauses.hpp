// A deployed contract's clauses, evaluated on what one transaction does.
#pragma once

#include "lang/clauses.hpp"
#include "tools/simulate/simulator.hpp"

namespace assay::watch {

/// The code that runs at the account, through a proxy too, if it is this build of the contract but
/// for immutables, libraries and metadata. So clauses may be added after it was deployed.
std::optional<Bytes> deployed_build(const project::Contract& contract, const Address& account,
                                    evm::Source& state, evm::Evm& evm);

class ClauseMonitor {
public:
    /// The project must outlive it. Throws InputError if a clause does not parse.
    ClauseMonitor(const project::Project& project, const project::Contract& contract);

    [[nodiscard]] const project::Contract& contract() const { return *clauses_.contract; }
    [[nodiscard]] size_t clause_count() const;
    /// The clauses that cannot be evaluated on a chain, each with the reason.
    [[nodiscard]] const std::vector<std::string>& unwatched() const { return unwatched_; }

    /// The invariants that the step makes false, and the `guard` and `ensures` clauses that are
    /// false of it if it calls the contract directly. The step must be the simulator's latest.
    [[nodiscard]] std::vector<const lang::Clause*> broken_by(simulate::Step& step,
                                                             simulate::Simulator& simulator,
                                                             const Address& account) const;

private:
    lang::ContractClauses clauses_;
    std::vector<std::string> unwatched_;
};

}  // namespace assay::watch
