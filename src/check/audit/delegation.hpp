// The state that decides which code runs as the contract.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

struct Delegation {
    /// An address that a door delegates to, which its caller does not give.
    struct Target {
        Door door;
        /// Formulas: it, and the condition under which it counts, such as being on a list.
        Term address;
        Term is_approved = term::one;
    };
    struct Pointer {
        std::string name;
        /// In rigid variables and no input.
        Term formula;
    };

    /// Whether any run has a DELEGATECALL or CALLCODE to code that is not known.
    bool occurs = false;
    std::vector<Target> targets;
    /// Where a key is no plain argument: mappings or arrays of targets, and flags that list them.
    std::vector<const Variable*> tables;
    /// The doors in which another contract, such as a beacon, names the target.
    std::vector<Door> told_by_others;
    /// To change one of these is to upgrade.
    std::vector<Pointer> pointers;
};

const Delegation& delegation_of(Survey& survey);

/// Whether the contract's own writes change the formula; delegated code is left out.
Term changes_itself(Survey& survey, Scene& scene, Term formula);

}  // namespace assay::check::properties
