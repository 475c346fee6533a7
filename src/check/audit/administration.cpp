#include "check/audit/administration.hpp"

#include <algorithm>

#include "check/audit/delegation.hpp"
#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

using Rank = Privilege::Rank;

/// Whether a door that asks for the one changes the other.
bool appoints(const Privilege& ruler, const Privilege& ruled) {
    return std::ranges::any_of(ruled.changed_in, [&](const Door& door) {
        return std::ranges::contains(ruler.checked_in, door);
    });
}

bool is_named_nominee(const Privilege& privilege) {
    return mentions(privilege.name, {"pending", "proposed", "nomin*", "candidate", "future", "next",
                                     "new", "successor", "heir", "elect"});
}

Term changes(Survey& survey, Scene& scene, Term formula, Leniency leniency) {
    // The code that a proxy delegates to may be meant to manage its privileges.
    const Delegation& delegation = delegation_of(survey);
    const bool is_proxy =
        std::ranges::contains(delegation.targets, scene.run.door, &Delegation::Target::door) ||
        std::ranges::contains(delegation.told_by_others, scene.run.door);
    return leniency == Leniency::strict || !is_proxy ? own_change(survey, scene, formula)
                                                     : changes_itself(survey, scene, formula);
}

}  // namespace

Administration::Administration(Survey& survey)
    : survey_(survey),
      privileges_(privileges_of(survey)),
      has_role_(getter(survey, "hasRole(bytes32,address)")),
      role_admin_(getter(survey, "getRoleAdmin(bytes32)")) {
    if (has_role_) any_role_ = survey.session.rigid("role");
    for (const Privilege& ruler : privileges_) {
        for (const Privilege& ruled : privileges_) {
            if (administers(ruler, ruled)) rights_.emplace(&ruler, &ruled);
        }
    }
}

bool Administration::is_nominee(const Privilege& nominee, const Privilege& of) const {
    if (&nominee == &of || !appoints(nominee, of)) return false;
    if (is_named_nominee(nominee)) return true;
    // Whatever its name, it is one if it is good for nothing else, and is spent by that.
    const auto is_spent = [&](const Door& door) {
        return std::ranges::contains(nominee.changed_in, door);
    };
    return nominee.rank == Rank::member && std::ranges::all_of(nominee.checked_in, is_spent);
}

bool Administration::administers(const Privilege& ruler, const Privilege& ruled) const {
    if (&ruler == &ruled || is_nominee(ruler, ruled) || is_nominee(ruled, ruler)) return true;
    if (ruler.is_keyed) return ruled.is_keyed;
    if (is_named_nominee(ruler)) return false;
    if (is_named_nominee(ruled) && ruler.rank != Rank::root) return false;
    if (ruler.rank != ruled.rank) return ruler.rank > ruled.rank;
    const auto is_higher = [&](const Privilege& other) {
        return other.rank > ruler.rank && !other.is_keyed;
    };
    return std::ranges::none_of(privileges_, is_higher) && !appoints(ruled, ruler);
}

Term Administration::may_change(Scene& scene, const Privilege& ruled, Leniency leniency) const {
    term::Store& store = scene.store;
    const Run& run = scene.run;
    const auto at_entry = [&](Term formula) { return survey_.at(scene, run.entry, formula); };
    Term may = is_own_decision(survey_, scene);
    if (ruled.is_keyed) {
        may = store.either(may, at_entry(survey_.for_any_arguments(ruled.is_held)));
        // To make a new entry takes nothing from anyone.
        if (ruled.holder)
            may = store.either(may, store.is_zero(at_entry(holders_of(survey_, ruled))));
    }
    const bool is_lenient = leniency == Leniency::lenient;
    const bool recovers =
        mentions(name_of(run.door), {"recover*", "inherit*", "rescue*", "emergency"});
    for (const Privilege& ruler : privileges_) {
        const bool rises = ruled.rank == Rank::root && ruler.rank != Rank::root && !recovers;
        const bool is_own_kind = ruler.is_keyed && ruler.name == ruled.name;
        if ((rights_.contains({&ruler, &ruled}) && !is_own_kind) || (is_lenient && !rises)) {
            may = store.either(may, caller_holds(survey_, scene, ruler));
        }
    }
    if (!is_lenient || !ruled.holder) return may;
    // Anyone may be meant to complete a change that has been decided, after a delay or a vote.
    const Term next = survey_.at(scene, run.end, holders_of(survey_, ruled));
    for (const Variable& decided : variables_of(survey_)) {
        if (decided.type != "address" || !decided.keys.empty() || decided.value == *ruled.holder)
            continue;
        if (!mentions(decided.name,
                      {"pending", "proposed", "nomin*", "candidate", "future", "next", "queued"}))
            continue;
        may = store.either(may, store.both(next, store.eq(next, at_entry(decided.value))));
    }
    return may;
}

void Administration::judge_roles(Scene& scene, Statement& statement, Leniency leniency) const {
    term::Store& store = scene.store;
    const auto has = [&](Term role, Term account) {
        return store.truth(entry_of(survey_, *has_role_, {role, account}));
    };
    const Term admin = role_admin_ ? entry_of(survey_, *role_admin_, {any_role_}) : term::zero;
    const Term members_change =
        changes(survey_, scene, has(any_role_, survey_.any_account()), leniency);
    const Term admin_changes = changes(survey_, scene, admin, leniency);
    if (members_change == term::zero && admin_changes == term::zero) return;

    const auto at_entry = [&](Term formula) { return survey_.at(scene, scene.run.entry, formula); };
    Term rules =
        store.either(at_entry(has(admin, survey_.caller)), is_own_decision(survey_, scene));
    for (const Privilege& ruler : privileges_) {
        const Term holds = caller_holds(survey_, scene, ruler);
        const bool is_asked =
            !ruler.is_keyed && std::ranges::contains(ruler.checked_in, scene.run.door);
        if (ruler.rank == Rank::root || (!ruler.is_role && is_named_nominee(ruler))) {
            rules = store.either(rules, holds);
        } else if (is_asked && (ruler.rank == Rank::manager || leniency == Leniency::lenient)) {
            rules = store.either(rules, store.both(holds, at_entry(any_role_)));
        }
    }
    const Term is_member = at_entry(has(any_role_, survey_.caller));
    statement.checks.push_back(
        {.holds = store.implies(members_change, store.either(rules, is_member)),
         .failure =
             "`account` gains or loses `role` by a caller that neither holds nor administers it"});
    statement.checks.push_back(
        {.holds = store.implies(admin_changes, rules),
         .failure = "`role` gets another administrator by a caller that does not administer it"});
}

void Administration::judge(Scene& scene, Statement& statement, Leniency leniency) const {
    if (has_role_) judge_roles(scene, statement, leniency);
    const bool is_lenient = leniency == Leniency::lenient;
    for (const Privilege& privilege : privileges_) {
        if (privilege.is_role) continue;
        // An entry may be meant for sale, or for anyone to settle.
        if (is_lenient && privilege.is_keyed &&
            (privilege.rank == Rank::member || !privilege.holder))
            continue;
        Term changed = changes(survey_, scene, holders_of(survey_, privilege), leniency);
        if (changed == term::zero) continue;
        if (is_lenient && (privilege.is_keyed || privilege.rank == Rank::member)) {
            changed = scene.store.both(changed, scene.store.is_zero(scene.run.value));
        }
        statement.checks.push_back(
            {.holds = scene.store.implies(changed, may_change(scene, privilege, leniency)),
             .failure =
                 privilege.name +
                 " is changed by a caller that is not its holder, administrator or nominee"});
    }
}

std::vector<Claim> Administration::hints() const {
    term::Store& store = survey_.store;
    std::vector<Claim> hints;
    for (const Privilege& privilege : privileges_) {
        if (!privilege.is_keyed || !privilege.holder) continue;
        const Term holder = holders_of(survey_, privilege);
        for (const Variable* entries : variables_in(survey_, holder)) {
            if (entries->keys.size() != 1) continue;
            const auto key =
                keys_in(survey_, *entries, store.operand(survey_.reads_in(holder).back(), 0));
            for (const Variable& counter : variables_of(survey_)) {
                if (!key || !counter.is_number() || !counter.keys.empty()) continue;
                const auto counts = [&](const Change& change) {
                    return survey_.contains(change.keys.front(), counter.value);
                };
                if (std::ranges::none_of(changes_of(survey_, *entries), counts)) continue;
                for (const Term is_ahead : {store.lt(counter.value, key->front()),
                                            store.le(counter.value, key->front())}) {
                    hints.push_back(hint(survey_,
                                         privilege.name + " is empty beyond " + counter.name,
                                         store.implies(is_ahead, store.is_zero(holder))));
                }
            }
        }
    }
    return hints;
}

}  // namespace assay::check::properties
