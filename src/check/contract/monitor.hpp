// A way to cut loops and calls short while the contract is explored for a proof.
//
// A monitor states nothing. It leaves marks, at which a Claim then puts its checks and grants. The
// runs that the search composes, and concrete ones, are made without it: there a claim finds the
// `instruction` events of `Options::watched`.
#pragma once

#include <memory>
#include <vector>

#include "check/contract/run.hpp"
#include "symbolic/domain.hpp"

namespace assay::check::contract {

/// The path that is being run.
class Probe {
public:
    virtual ~Probe() = default;

    /// Its state may be edited, but it must not fork.
    virtual symbolic::Domain& domain() = 0;
    virtual const Door& door() = 0;
    virtual Snapshot snapshot() = 0;
    /// The events so far, oldest first.
    virtual std::vector<const Event*> events() = 0;

    /// The monitor's own, for each path.
    virtual std::shared_ptr<const symbolic::Attachment> note() = 0;
    virtual void set_note(std::shared_ptr<const symbolic::Attachment> note) = 0;

    /// Adds a `mark` event, with the stack, memory and state as they are now.
    virtual void mark(size_t tag) = 0;
    /// Makes arbitrary the slots that may match these patterns (see `pattern_of`), with their sums,
    /// and adds a `gap`. Call it, with no patterns if need be, whenever turns are skipped.
    virtual void forget(std::vector<Term> patterns) = 0;
    /// The same for all storage, transient storage and ether.
    virtual void forget_everything() = 0;
    /// Makes arbitrary all that strangers can change without entering the contract.
    virtual void forget_ether() = 0;
    /// Ends the path, with `Outcome::cut`.
    [[noreturn]] virtual void cut() = 0;
};

class Monitor {
public:
    virtual ~Monitor() = default;

    /// Called once as each watched instruction is about to run, after its `instruction` event.
    virtual void before_instruction(Probe& probe) = 0;
    /// Whether it wants to be shown an instruction that is not watched, and has no event.
    [[nodiscard]] virtual bool asks_for(const Door& door, size_t pc) const = 0;
    /// Asked after each door is explored. If so, its runs are dropped and it is explored again.
    virtual bool needs_rerun() { return false; }
};

}  // namespace assay::check::contract
