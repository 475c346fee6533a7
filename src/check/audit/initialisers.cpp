#include "check/audit/initialisers.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "check/audit/delegation.hpp"
#include "check/audit/privileges.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {
namespace {

bool has_initializer_modifier(const Survey& survey, const project::Function& function) {
    return std::ranges::any_of(survey.project.syntax->of(function).children("modifiers"),
                               [](const project::Node* use) {
                                   return mentions(use->child("modifierName")->name(),
                                                   {"initializer", "initialiser", "reinitializer",
                                                    "uninitiali*", "notinitiali*", "once"});
                               });
}

bool is_lock(const Variable& variable) {
    return mentions(variable.name, {"status", "lock*", "entered", "mutex"});
}

/// The scalars that a door both tests and leaves changed, such as `initialized`.
std::vector<const Variable*> latches_of(Survey& survey, const Door& door) {
    std::set<const Variable*> latches;
    for (const Run* run : survey.actions(door)) {
        for (const Term condition : run->path.conditions) {
            if (!survey.session.is_about_state(condition)) continue;
            for (const Variable* tested : variables_in(survey, condition)) {
                if (!tested->keys.empty() || is_lock(*tested)) continue;
                if (changes_itself(survey, survey.session.scene(*run), tested->value) != term::zero)
                    latches.insert(tested);
            }
        }
    }
    return {latches.begin(), latches.end()};
}

/// Whether every way through the door sets the flag, or needs it to be clear. To do only one of
/// the two may be the very fault.
bool is_half_latch(Survey& survey, const Door& door, const Variable& flag) {
    if (flag.type != "bool" || !flag.keys.empty() || !flag.place || is_lock(flag) ||
        mentions(flag.name, {"pause*"}))
        return false;
    const std::vector<const Run*> runs = survey.actions(door);
    return !runs.empty() && std::ranges::all_of(runs, [&](const Run* run) {
        const std::vector<Change> changes = changes_in(survey, flag, *run);
        return changes.empty() ? survey.is_certain(*run, survey.store.is_zero(flag.value))
                               : changes.back().after == term::one;
    });
}

/// Whether the door gives a setting of the whole contract the value of an argument.
bool configures(Survey& survey, const Door& door, const Variable& setting) {
    return setting.keys.empty() && std::ranges::any_of(survey.actions(door), [&](const Run* run) {
               return std::ranges::any_of(
                   changes_in(survey, setting, *run), [&](const Change& change) {
                       const std::optional<Term> value = survey.formula_of(*run, change.after);
                       return value && survey.reads_in(*value).empty() &&
                              survey.has_input(*value) && !survey.contains(*value, survey.caller) &&
                              !survey.contains(*value, survey.value);
                   });
           });
}

bool is_initialiser(Survey& survey, const Door& door) {
    const std::string& name = door.function->name;
    if (const project::Binding* bound = survey.binding("initializer")) return name == bound->name;
    const Words names = {"init",         "initialize",   "initialise", "reinit",
                         "reinitialize", "reinitialise", "setup",      "bootstrap",
                         "initializev",  "initv",        "initializer"};
    if (is_called(name, names) || has_initializer_modifier(survey, *door.function)) return true;
    const auto is_set_here = [&](const Privilege& privilege) {
        return !privilege.is_keyed && privilege.rank != Privilege::Rank::member &&
               std::ranges::contains(privilege.changed_in, door);
    };
    const bool appoints = std::ranges::any_of(privileges_of(survey), is_set_here);
    if (appoints && mentions(name, names)) return true;
    if (is_guarded(survey, door)) return false;
    if (appoints && !latches_of(survey, door).empty()) return true;
    // Such things are begun again and again.
    if (!appoints && mentions(name, {"round", "auction", "epoch", "game", "proposal", "transfer",
                                     "withdraw*", "swap"}))
        return false;
    return std::ranges::any_of(variables_of(survey), [&](const Variable& variable) {
        const bool is_named = mentions(name, {"initialize", "initialise"}) ||
                              (mentions(name, names) && variable.type == "address");
        return (is_named && configures(survey, door, variable)) ||
               ((appoints || is_called(variable.name, {"initiali*", "isinitiali*", "configured",
                                                       "isconfigured"})) &&
                is_half_latch(survey, door, variable));
    });
}

/// A formula: whether what the door sets is set.
Term is_set_up(Survey& survey, const Door& door) {
    Term is_set = term::zero;
    for (const Variable* latch : latches_of(survey, door))
        is_set = survey.store.either(is_set, latch->value);
    for (const Privilege& privilege : privileges_of(survey)) {
        if (privilege.is_keyed || !std::ranges::contains(privilege.changed_in, door)) continue;
        is_set = survey.store.either(is_set, holders_of(survey, privilege));
    }
    return is_set;
}

struct Initialisation {
    std::vector<Door> doors;
    contract::Ghost is_done;
};

Initialisation find_initialisation(Survey& survey) {
    std::vector<Door> doors;
    Term is_set = term::zero;
    for (const project::Function& function : survey.contract.functions) {
        const Door door{Door::Kind::function, &function};
        if (door.is_view() || !is_initialiser(survey, door)) continue;
        doors.push_back(door);
        is_set = survey.store.either(is_set, is_set_up(survey, door));
    }
    if (const project::Binding* bound = survey.binding("initializer");
        bound != nullptr && doors.empty()) {
        throw InputError(bound->place + ": " + survey.contract.name + " has no function named `" +
                         bound->name + "`");
    }
    const auto update = [&survey, doors, is_set](Scene& scene, const contract::Segment& segment,
                                                 Term before) {
        if (scene.run.door.kind == Door::Kind::deployment)
            return survey.at(scene, *segment.to, is_set);
        return std::ranges::contains(doors, scene.run.door) ? term::one : before;
    };
    return {doors, {"initialised", update}};
}

}  // namespace

const std::vector<Door>& initialisers_of(Survey& survey) {
    return survey.once(find_initialisation).doors;
}

Term is_initialised(Survey& survey, Scene& scene) {
    return scene.ghost(scene.run.entry, survey.once(find_initialisation).is_done);
}

std::vector<Claim> initialisation_hints(Survey& survey) {
    std::set<Term> barred;
    for (const Door& door : initialisers_of(survey)) {
        for (const Run* run : survey.actions(door)) {
            Term all = term::one;
            for (const Term condition : run->path.conditions) {
                if (!survey.session.is_about_state(condition) || survey.reads_in(condition).empty())
                    continue;
                barred.insert(condition);
                all = survey.store.both(all, condition);
            }
            barred.insert(all);
        }
    }
    const contract::Ghost& is_done = survey.once(find_initialisation).is_done;
    std::vector<Claim> hints;
    hints.reserve(barred.size());
    for (const Term condition : barred) {
        hints.push_back(hint("an initialiser is barred once one has run",
                             [&is_done, condition](Scene& scene, const Snapshot& moment) {
                                 return scene.store.implies(
                                     scene.ghost(moment, is_done),
                                     scene.store.is_zero(scene.at(moment, condition)));
                             }));
    }
    return hints;
}

Term stands_for_constructor(Survey& survey, Scene& scene) {
    if (!survey.effort.starts_empty ||
        !std::ranges::contains(initialisers_of(survey), scene.run.door))
        return term::zero;
    return scene.store.is_zero(is_initialised(survey, scene));
}

std::vector<std::string> proxy_assumptions(Survey& survey) {
    if (!survey.effort.starts_empty || initialisers_of(survey).empty()) return {};
    return {"the first initialisation is by whoever deploys the proxy"};
}

}  // namespace assay::check::properties
