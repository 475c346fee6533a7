// Which alerts one transaction, or one block, deserves.
#pragma once

#include "hooks/condition.hpp"
#include "tools/watch/watch.hpp"

namespace assay::watch {

/// Why the code that runs at an address is not certified.
struct Flaw {
    /// That of its alert.
    std::string kind;
    std::string message;

    friend bool operator==(const Flaw&, const Flaw&) = default;
};

class Examiner {
public:
    /// They must outlive it. Throws InputError if a condition does not parse.
    explicit Examiner(const Options& options);

    /// The step must be the simulator's latest. The alerts are not marked as pending.
    std::vector<Alert> examine(simulate::Step& step, size_t index,
                               simulate::Simulator& simulator) const;

    /// Nothing unless a watched contract is its pool, a token in it or a victim.
    [[nodiscard]] std::optional<Alert> examine(const hooks::Sandwich& sandwich,
                                               const chain::Block& block) const;

    /// Nothing if the certificate verifies for the address, or if there is none.
    std::optional<Flaw> flaw_in_code(const Address& address, evm::Source& state,
                                     simulate::Simulator& simulator) const;

private:
    const Options& options_;
    std::vector<hooks::Condition> conditions_;
};

}  // namespace assay::watch
