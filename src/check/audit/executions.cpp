#include "check/audit/executions.hpp"

#include <algorithm>

#include "check/audit/counterpart.hpp"
#include "check/audit/effects.hpp"
#include "check/contract/leaper.hpp"
#include "check/contract/subject.hpp"

namespace assay::check::properties {
namespace {

bool names_executing(const Door& door) {
    return mentions(name_of(door), {"exec", "execute*", "enact*", "perform", "dispatch"});
}

/// Then it does not show where its values came from, so any of them may have been proposed.
bool has_leapt(Survey& survey, const Run& run) {
    return run.is_general && contract::leaps_in(survey.session.subject().options.monitor, run.door);
}

bool is_given(Survey& survey, const Change& change) {
    if (contract::has_forgotten(survey.store, change.after))
        return !survey.contains(change.after, change.before);
    const auto value = survey.formula_of(*change.run, change.after);
    if (!value || survey.has_time(*value) || survey.contains(change.after, change.before) ||
        !survey.has_input(
            survey.with(*value, {{survey.caller, term::one}, {survey.value, term::one}}), false))
        return false;
    return !change.keys.empty() || resets_tally(survey, *change.run) ||
           mentions(name_of(change.run->door),
                    {"propose*", "start*", "initiate*", "open", "submit", "nominate", "begin"});
}

}  // namespace

Executions::Executions(Survey& survey) : survey_(survey) {
    for (const Variable* field : fields_of_proposals(survey)) {
        const auto gives = [&](const Change& change) { return is_given(survey, change); };
        if (!mentions(field->last_name(), {"bond", "deposit", "quorum", "threshold"}) &&
            std::ranges::any_of(changes_of(survey, *field), gives))
            payload.push_back(field);
    }
    for (const Door& door : survey.doors()) {
        if (mentions(name_of(door), {"cancel*", "refund*", "reclaim*", "veto", "unlock"})) continue;
        std::vector<const Run*> runs = survey.actions(door);
        std::erase_if(runs, [&](const Run* run) { return proposals_in(survey, *run).empty(); });
        const auto acts = [&](const Run* run) { return !actions_in(*run).empty(); };
        const auto marks = [&](const Run* run) { return marks_as_done(*run); };
        if (std::ranges::any_of(runs, acts)) {
            doors.push_back(door);
            for (const Run* run : runs) {
                for (const Event* action : actions_in(*run)) {
                    if (action->kind == Event::Kind::call) sites_.emplace_back(door, action->pc);
                }
            }
        } else if (std::ranges::any_of(runs, marks)) {
            markers_.push_back(door);
        }
    }
    // Where another door acts, to close the vote is not to execute.
    if (!doors.empty()) std::erase_if(markers_, std::not_fn(names_executing));
    doors.append_range(markers_);
}

std::vector<size_t> Executions::places_in(const Run& run) const {
    std::set<const Event*> actions = actions_in(run);
    for (const Event* call : events_of(run, Event::Kind::call)) {
        if (call->succeeds && call->reach == Reach::known && call->depth == 0 &&
            std::ranges::contains(sites_, std::pair(run.door, call->pc)))
            actions.insert(call);
    }
    std::vector<size_t> places;
    places.reserve(actions.size());
    for (const Event* action : actions) places.push_back(action - run.events.data());
    return places;
}

bool Executions::is_only_looked_at(const Run& run, Term id) const {
    return std::ranges::none_of(fields_of_proposals(survey_), [&](const Variable* field) {
        const Event::Kind how =
            std::ranges::contains(payload, field) ? Event::Kind::read : Event::Kind::write;
        return std::ranges::contains(keys_used(survey_, *field, run, how), id, proposal_of);
    });
}

std::vector<Executions::Deed> Executions::deeds_in(const Run& run) const {
    if (!lasts(run) || !std::ranges::contains(doors, run.door)) return {};
    const Run* general = run.is_concrete ? counterpart_of(survey_, run) : &run;
    if (general == nullptr) return {};
    const bool is_marker = std::ranges::contains(markers_, run.door);
    const std::vector<size_t> places = is_marker ? std::vector<size_t>{} : places_in(*general);
    if (is_marker ? !marks_as_done(*general) : places.empty()) return {};
    const auto is_gap = [&](size_t place) { return run.events[place].kind == Event::Kind::gap; };
    std::map<Term, size_t> uses = first_uses_of_proposals(survey_, run);
    const auto is_aside = [&](const auto& use) { return is_only_looked_at(run, use.first); };
    if (!std::ranges::all_of(uses, is_aside)) std::erase_if(uses, is_aside);
    std::vector<Deed> deeds;
    for (const auto& [id, first_use] : uses) {
        Deed& deed = deeds.emplace_back(id, std::vector{&run.entry});
        if (is_marker) {
            deed.moments.push_back(&run.end);
            continue;
        }
        // The later proposals of a batch may gain votes while the earlier ones run.
        const bool is_in_batch = uses.size() > 1 || run.outcome == contract::Outcome::cut;
        const auto own = std::ranges::lower_bound(places, first_use);
        const size_t place = is_in_batch && own != places.end() ? *own : places.front();
        // Skipped turns may have acted at any time, so only the start is sure to come before.
        if (!is_gap(place)) deed.moments.push_back(&run.events[place].before);
    }
    return deeds;
}

bool Executions::is_proposed(const Run& run, Term term) const {
    const auto names_it = [&](Term id) {
        return !id.is_constant() &&
               (survey_.contains(id, term) || is_hash_of_any_length(survey_, id));
    };
    if (term.is_constant()) return false;
    if (term != run.sender && has_leapt(survey_, run)) return true;
    const bool is_id = std::ranges::contains(proposals_in(survey_, run), term);
    if (term != run.sender && (!is_id || tallies_of(survey_).front().has_keys({"address"})) &&
        survey_.reads_in(term).empty() && std::ranges::any_of(proposals_in(survey_, run), names_it))
        return true;
    return std::ranges::any_of(
        variables_in(survey_, survey_.rewound(term)),
        [&](const Variable* used) { return std::ranges::contains(payload, used); });
}

std::set<const Event*> Executions::actions_in(const Run& run) const {
    Scene& scene = survey_.session.scene(run);
    const auto is_refund = [&](const Event& call) {
        const Term amount = selector_of(scene, call) == selectors::transfer
                                ? argument_of(scene, call, 1)
                                : call.value;
        return std::ranges::any_of(
            variables_in(survey_, survey_.rewound(amount)),
            [](const Variable* used) { return mentions(used->last_name(), {"bond", "deposit"}); });
    };
    std::set<const Event*> actions;
    for (const Event& call : run.events) {
        if (is_outward(call) &&
            ((names_executing(run.door) && !is_refund(call)) || is_proposed(run, call.target)))
            actions.insert(&call);
        if (call.kind == Event::Kind::gap && has_leapt(survey_, run)) actions.insert(&call);
    }
    // What is paid back to a voter, or taken from one, is not what was proposed.
    for (const Payment& payment : payments_of(scene)) {
        const bool is_to_caller = payment.to == run.sender;
        if (payment.to != scene.self() &&
            (is_proposed(run, payment.to) ||
             (is_proposed(run, payment.amount) &&
              !(is_to_caller && survey_.contains(payment.amount, run.sender)))))
            actions.insert(payment.event);
    }
    const std::vector<const Variable*> fields = fields_of_proposals(survey_);
    const bool opens = std::ranges::any_of(payload, [&](const Variable* field) {
        return std::ranges::any_of(changes_in(survey_, *field, run),
                                   [&](const Change& change) { return is_given(survey_, change); });
    });
    for (const Variable& variable : variables_of(survey_)) {
        if (opens || variable.keys.size() > 1 || std::ranges::contains(payload, &variable) ||
            (!variable.keys.empty() && std::ranges::contains(fields, &variable)) ||
            std::ranges::contains(tallies_of(survey_), variable.name, &Variable::name) ||
            mentions(variable.name,
                     {"vote*", "reserved", "committed", "pending", "last*", "choice"}))
            continue;
        for (const Change& change : changes_in(survey_, variable, run)) {
            if (is_proposed(run, proposal_of(change.keys)) ||
                (!survey_.contains(change.after, change.before) && is_proposed(run, change.after)))
                actions.insert(change.write);
        }
    }
    return actions;
}

bool Executions::marks_as_done(const Run& run) const {
    const std::vector<const Variable*> fields = fields_of_proposals(survey_);
    const auto is_flag = [](const Variable* field) {
        return mentions(field->last_name(), {"executed", "enacted", "passed"});
    };
    if (std::ranges::none_of(fields, is_flag)) return names_executing(run.door);
    return std::ranges::any_of(fields, [&](const Variable* field) {
        const auto sets = [](const Change& change) { return change.after == term::one; };
        return is_flag(field) && std::ranges::any_of(changes_in(survey_, *field, run), sets);
    });
}

}  // namespace assay::check::properties
