#include "check/audit/ballots.hpp"
#include "check/audit/arguments.hpp"

#include <algorithm>
#include <ranges>

namespace assay::check::properties {
namespace {

struct Tallies {
    std::vector<Variable> all;
};

bool is_candidate(Survey& survey, const Change& change) {
    return std::ranges::any_of(
        arguments_of(change.run->door.function), [&](const Argument& argument) {
            return argument.in(survey.session.scene(*change.run)).word == change.keys.back() &&
                   mentions(argument.name, {"candidate", "nominee", "project", "gauge", "pool",
                                            "option", "choice", "grantee"});
        });
}

bool is_tally(Survey& survey, const Variable& variable) {
    const auto is_id = [](const Variable::Key& key) { return key.type != "address"; };
    const bool is_by_id = variable.keys.size() == 1 && is_id(variable.keys.front());
    if (!variable.is_number() || variable.keys.size() > 2 ||
        (variable.keys.size() == 2 && !is_id(variable.keys.front())) ||
        mentions(variable.last_name(), {"nonce", "round", "epoch", "id", "voter"}))
        return false;
    const bool is_named =
        mentions(variable.last_name(), {"vote", "yes", "yea", "aye", "nay", "against", "abstain*",
                                        "tally", "approval", "confirmation", "support"});
    return std::ranges::any_of(changes_of(survey, variable), [&](const Change& change) {
        const bool votes = mentions(
            name_of(change.run->door),
            {"vote", "cast", "approve", "confirm", "support", "back", "endorse", "sign", "second"});
        if (!survey.contains(change.after, change.before)) return false;
        if (is_by_id) return votes || is_named;
        // Under a proposal and an account, it is a tally only for a candidate that the caller
        // names.
        if (variable.keys.size() == 2 && !is_id(variable.keys.back()) &&
            !is_candidate(survey, change))
            return false;
        // Such a number may as well be a balance, so both names must say that it is a tally.
        return votes && proposal_of(change.keys) != change.run->sender &&
               (is_named || variable.keys.size() == 2 || mentions(variable.name, {"no", "for"}));
    });
}

Tallies find_tallies(Survey& survey) {
    if (auto bound = bound_variable(survey, "tally", 1)) return {{*std::move(bound)}};
    // Beside those for each proposal, the others are totals.
    std::array<std::vector<Variable>, 4> by_kind;
    for (const Variable& variable : variables_of(survey)) {
        if (!is_tally(survey, variable)) continue;
        const size_t keys = variable.keys.size();
        by_kind.at(keys == 0                        ? 3
                   : variable.has_keys({"address"}) ? 2
                                                    : keys - 1)
            .push_back(variable);
    }
    for (std::vector<Variable>& tallies : by_kind) {
        if (!tallies.empty()) return {std::move(tallies)};
    }
    return {};
}

std::string type_of_id(const Variable& variable) {
    if (variable.keys.empty()) return "";
    return variable.keys.front().type == "index" ? "uint256" : variable.keys.front().type;
}

}  // namespace

const std::vector<Variable>& tallies_of(Survey& survey) { return survey.once(find_tallies).all; }

std::vector<Vote> votes_in(Survey& survey, const Run& run) {
    term::Store& store = survey.store;
    std::vector<Vote> votes;
    for (const Variable& tally : tallies_of(survey)) {
        for (const Change& change : changes_in(survey, tally, run)) {
            if (change.after == term::zero || (store.op(change.after) == term::Op::Sub &&
                                               store.operand(change.after, 0) == change.before))
                continue;
            if (run.is_concrete && store.lt(change.after, change.before) == term::one) continue;
            votes.push_back({proposal_of(change.keys), store.sub(change.after, change.before)});
        }
    }
    return votes;
}

Term is_voter(Survey& survey, Scene& scene, Term account) {
    std::optional<Term> is_it;
    for (const Variable& receipt : variables_of(survey)) {
        if (receipt.keys.size() != 2 ||
            std::ranges::contains(tallies_of(survey), receipt.name, &Variable::name))
            continue;
        for (const std::vector<Term>& keys :
             keys_used(survey, receipt, scene.run, Event::Kind::write)) {
            for (size_t i = 0; i < keys.size(); ++i) {
                if (receipt.keys[i].type == "address")
                    is_it = scene.store.either(is_it.value_or(term::zero),
                                               scene.store.eq(keys[i], account));
            }
        }
    }
    return is_it.value_or(scene.store.eq(account, scene.run.sender));
}

Term any_proposal(Survey& survey) {
    const std::vector<Variable::Key>& keys = tallies_of(survey).front().keys;
    return keys.empty() ? term::zero
                        : survey.session.rigid("proposal", bits_of_key(keys.front().type));
}

std::vector<const Variable*> fields_of_proposals(Survey& survey) {
    const std::vector<Variable>& tallies = tallies_of(survey);
    std::vector<const Variable*> fields;
    for (const Variable& variable : variables_of(survey)) {
        if (!tallies.empty() && variable.place && variable.keys.size() < 2 &&
            type_of_id(variable) == type_of_id(tallies.front()) &&
            !std::ranges::contains(tallies, variable.name, &Variable::name))
            fields.push_back(&variable);
    }
    return fields;
}

Term field_of(Survey& survey, const Variable& field, Term id) {
    return field.keys.empty() ? field.value : entry_of(survey, field, {id});
}

Term field_at(Survey& survey, Scene& scene, const Snapshot& moment, const Variable& field,
              Term id) {
    if (field.keys.empty() || !field.place)
        return survey.at(scene, moment, field_of(survey, field, id));
    return stored_entry(survey, scene, moment, field, id);
}

std::map<Term, size_t> first_uses_of_proposals(Survey& survey, const Run& run) {
    std::vector<const Variable*> all = fields_of_proposals(survey);
    for (const Variable& tally : tallies_of(survey)) all.push_back(&tally);
    std::map<Term, size_t> uses;
    for (size_t i = 0; i < run.events.size(); ++i) {
        const Event& event = run.events[i];
        if ((event.kind != Event::Kind::read && event.kind != Event::Kind::write) ||
            event.is_transient)
            continue;
        for (const Variable* variable : all) {
            if (const auto keys = keys_in(survey, *variable, event.slot))
                uses.try_emplace(proposal_of(*keys), i);
        }
    }
    return uses;
}

std::vector<Term> proposals_in(Survey& survey, const Run& run) {
    return {std::from_range, first_uses_of_proposals(survey, run) | std::views::keys};
}

const Variable* snapshot_of(Survey& survey) {
    const project::Binding* bound = survey.binding("snapshot");
    std::vector<const Variable*> times = fields_of_proposals(survey);
    std::erase_if(times, [&](const Variable* field) {
        if (bound != nullptr) return field->name != bound->name;
        return !field->is_number() || mentions(field->last_name(), {"end*", "close*", "deadline",
                                                                    "supply", "total", "quorum"});
    });
    for (const Words names : {Words{"snapshot", "timepoint", "checkpoint", "cutoff", "record*"},
                              Words{"start*", "created", "proposed", "opened", "block"}}) {
        for (const Variable* field : times) {
            if (bound != nullptr || mentions(field->last_name(), names)) return field;
        }
    }
    // With no such name, it is the one that is set to the present or the past.
    std::erase_if(times, [&](const Variable* field) {
        return std::ranges::none_of(changes_of(survey, *field), [&](const Change& change) {
            const Snapshot& now = change.run->entry;
            const Term clock =
                survey.contains(change.after, now.number) ? now.number : now.timestamp;
            return survey.has_time(change.after) && opens_proposal(survey, change) &&
                   survey.is_certain(*change.run, survey.store.le(change.after, clock));
        });
    });
    return times.size() == 1 ? times.front() : nullptr;
}

bool opens_proposal(Survey& survey, const Change& change) {
    if (change.keys.empty()) return resets_tally(survey, *change.run);
    const auto key = survey.formula_of(*change.run, change.keys.front());
    return !key || !survey.has_input(*key, false) || survey.theory.hashes.is_hash(*key);
}

bool resets_tally(Survey& survey, const Run& run) {
    return std::ranges::any_of(tallies_of(survey), [&](const Variable& tally) {
        return std::ranges::any_of(changes_in(survey, tally, run), [&](const Change& change) {
            return !survey.contains(change.after, change.before);
        });
    });
}

}  // namespace assay::check::properties
