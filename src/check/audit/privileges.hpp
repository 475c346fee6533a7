// Privileges: stored state that is checked against the caller. Balances and allowances are none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

struct Privilege {
    /// As far as its name tells. A higher one is taken to administer a lower one.
    enum class Rank : uint8_t { member, officer, manager, root };

    std::string name;
    /// A formula: whether the caller holds it.
    Term is_held;
    /// A formula, if it has one holder and not a set of them.
    std::optional<Term> holder{};
    Rank rank = Rank::member;
    /// There is one for each value of some arguments, as with the owner of an order.
    bool is_keyed = false;
    /// It is one of the roles of `hasRole`.
    bool is_role = false;
    /// The doors whose code asks whether the caller holds it. If it is keyed, there is one.
    std::vector<Door> checked_in{};
    std::vector<Door> changed_in{};
};

const std::vector<Privilege>& privileges_of(Survey& survey);

/// A formula that changes whenever the holders do, in rigid variables and no input.
Term holders_of(Survey& survey, const Privilege& privilege);

/// Whether the caller holds it as the run begins. A keyed one counts only in its own door.
Term caller_holds(Survey& survey, Scene& scene, const Privilege& privilege);
/// The same for any privilege, or `is_own_decision`.
Term caller_is_holder(Survey& survey, Scene& scene);
/// Whether the caller is the contract itself, unless strangers can make it call as they like.
Term is_own_decision(Survey& survey, Scene& scene);

/// Whether the door asks for some privilege.
bool is_guarded(Survey& survey, const Door& door);
/// Whether the run checks a signature, or asks another contract about the caller.
bool is_vouched_for(Scene& scene);

std::vector<NamedValue> privilege_bindings(Survey& survey);

}  // namespace assay::check::properties
