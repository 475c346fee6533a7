#include "check/audit/delegation.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"
#include "crypto/keccak.hpp"

namespace assay::check::properties {
namespace {

void add_pointer(Survey& survey, Delegation& found, const std::string& name, Term formula) {
    if (survey.reads_in(formula).empty()) return;
    formula =
        survey.for_any_arguments(survey.with(formula, {{survey.caller, survey.any_account()}}));
    if (std::ranges::contains(found.pointers, formula, &Delegation::Pointer::formula)) return;
    const std::vector<const Variable*> used = variables_in(survey, formula);
    found.pointers.push_back({used.empty() ? name : used.front()->name, formula});
}

/// Those that a proxy in front of the contract would read.
void add_standard_pointers(Survey& survey, Delegation& found) {
    term::Store& store = survey.store;
    for (const std::string_view name : {"eip1967.proxy.implementation", "eip1967.proxy.beacon"}) {
        const Term slot = store.constant(to_word(crypto::keccak256(as_bytes(name))) - 1);
        const auto writes_it = [&](const Run* run) {
            return std::ranges::contains(events_of(*run, Event::Kind::write), slot, &Event::slot);
        };
        if (std::ranges::none_of(survey.actions(), writes_it)) continue;
        const Term word = survey.session.scene().storage(survey.session.start(), slot);
        add_pointer(survey, found, std::string(name), store.slice(word, 0, symbolic::address_bits));
    }
    for (const Variable& variable : variables_of(survey)) {
        if (variable.type == "address" && variable.keys.empty() &&
            is_called(variable.name,
                      {"implementation", "impl", "logic", "singleton", "mastercopy"})) {
            add_pointer(survey, found, variable.name, variable.value);
        }
    }
}

/// A condition of the run that looks the target up in storage, and fails while that is empty.
std::optional<Term> listing_of(Survey& survey, const Run& run, Term target) {
    for (const Term condition : run.path.conditions) {
        const std::optional<Term> formula = survey.formula_of(run, condition);
        if (!formula || survey.has_input(*formula, false)) continue;
        term::Substitution empty;
        for (const Term read : survey.reads_in(*formula)) {
            if (survey.contains(read, target)) empty[read] = term::zero;
        }
        if (!empty.empty() && survey.with(*formula, empty) == term::zero) return formula;
    }
    return std::nullopt;
}

/// Whether the target is an entry of a mapping or an array, or the run looks it up in one.
bool add_table(Survey& survey, Delegation& found, const Run& run, Term target) {
    for (const Variable& table : variables_of(survey)) {
        const auto names_it = [&](const Event* read) {
            const auto keys = keys_in(survey, table, read->slot);
            if (!keys || keys->empty()) return false;
            if (table.type == "address")
                return table.place->field.in(survey.store, read->value) == target;
            const Term entry = table.place->field.in(survey.store, read->value);
            return table.type == "bool" && *keys == std::vector{target} &&
                   survey.is_certain(run, entry);
        };
        if (std::ranges::none_of(events_of(run, Event::Kind::read), names_it)) continue;
        if (std::ranges::contains(found.tables, &table)) return true;
        found.tables.push_back(&table);
        std::vector<Term> keys;
        for (const Variable::Key& key : table.keys) {
            const std::string name = "key " + std::to_string(keys.size() + 1) + " of " + table.name;
            keys.push_back(survey.session.rigid(name, bits_of_key(key.type)));
        }
        add_pointer(survey, found, table.name, entry_of(survey, table, keys));
        return true;
    }
    return false;
}

void add_target(Survey& survey, Delegation& found, const Run& run, Term target) {
    const std::optional<Term> formula = survey.formula_of(run, target);
    if (!formula) {
        if (add_table(survey, found, run, target)) return;
        const auto is_told = [&](const Event* call) {
            if (call->reach != Reach::reads) return false;
            const auto asked = survey.formula_of(run, call->target);
            const Term answer = survey.session.scene(run).word(call->output, term::zero);
            if (!asked || survey.has_input(*asked, false) || !survey.contains(target, answer))
                return false;
            add_pointer(survey, found, "the beacon", *asked);
            return true;
        };
        // One that is stored outside the layout has been put there by someone unknown.
        const Term word =
            survey.store.op(target) == term::Op::Slice ? survey.store.operand(target, 0) : target;
        if (std::ranges::contains(survey.reads_in(word), word) ||
            std::ranges::any_of(events_of(run, Event::Kind::call), is_told)) {
            found.told_by_others.push_back(run.door);
        }
    } else if (!survey.has_input(*formula, false)) {
        found.targets.push_back({run.door, *formula});
        add_pointer(survey, found, "the target of its delegatecall", *formula);
    } else if (const auto listing =
                   *formula != survey.caller ? listing_of(survey, run, *formula) : std::nullopt) {
        found.targets.push_back({run.door, *formula, *listing});
        add_pointer(survey, found, "the list of its delegates", *listing);
    }
}

Delegation find_delegation(Survey& survey) {
    Delegation found;
    add_standard_pointers(survey, found);
    for (const Run* run : survey.actions()) {
        for (const Event* call : events_of(*run, Event::Kind::call)) {
            if (call->reach != Reach::total) continue;
            found.occurs = true;
            add_target(survey, found, *run, call->target);
        }
    }
    return found;
}

}  // namespace

const Delegation& delegation_of(Survey& survey) { return survey.once(find_delegation); }

Term changes_itself(Survey& survey, Scene& scene, Term formula) {
    Term changes = term::zero;
    for (const Segment& segment : contract::segments_of(scene.run)) {
        const Term differs = scene.store.ne(survey.at(scene, *segment.from, formula),
                                            survey.at(scene, *segment.to, formula));
        changes = scene.store.either(changes, differs);
    }
    return changes;
}

}  // namespace assay::check::properties
