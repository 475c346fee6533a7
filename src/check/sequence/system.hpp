#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "check/obligation.hpp"

namespace assay::check {

/// Calls that may follow a start any number of times, in any order, and what must hold between
/// them. Front ends for invariants lower to this.
struct System {
    std::shared_ptr<const Start> start;
    std::vector<Invocation> moves;
    /// The claim at stake. It fails, too, if a move breaks an assertion.
    Invocation claim;
    /// They may help to prove it, if they can be proved with it.
    std::vector<Invocation> other_claims;
    /// The moves that a contract adds if a move creates it. May be empty.
    std::function<std::vector<Invocation>(const Address&, ByteView code)> moves_of_new_contract;
};

/// "Vault.deposit"
inline std::string name_of(const Invocation& call) {
    if (call.role == Invocation::Role::wait) return "the passing of time or uninvited ether";
    return call.contract->name + "." + (call.function ? call.function->name : "fallback");
}

}  // namespace assay::check
