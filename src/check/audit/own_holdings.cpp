#include "check/audit/own_holdings.hpp"

#include <algorithm>
#include <set>

#include "check/audit/ballots.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"

namespace assay::check::properties {
namespace {

/// Whether the key is read from variables that the run leaves as they are.
bool keeps_id(Survey& survey, const Change& change) {
    const auto stays = [&](const Variable* counter) {
        return changes_in(survey, *counter, *change.run).empty();
    };
    const std::vector<const Variable*> counters =
        variables_in(survey, survey.rewound(proposal_of(change.keys)));
    return !counters.empty() && std::ranges::all_of(counters, stays);
}

}  // namespace

OwnHoldings::OwnHoldings(Survey& survey, const Variable& holdings)
    : survey_(survey),
      store_(survey.store),
      voter_(survey.any_account()),
      id_(any_proposal(survey)) {
    // Where one door takes a new id, another that writes under the present one only amends that.
    std::vector<std::pair<Door, const Variable*>> amendments;
    for (const Variable* field : fields_of_proposals(survey)) {
        for (const Change& change : changes_of(survey, *field)) {
            if (!opens_proposal(survey, change) || !votes_in(survey, *change.run).empty()) continue;
            (keeps_id(survey, change) ? amendments : openings_)
                .emplace_back(change.run->door, field);
        }
    }
    if (openings_.empty()) openings_ = std::move(amendments);
    for (const Run* run : survey.actions()) {
        for (const Vote& vote : votes_in(survey, *run)) {
            if (openings_.empty() && !vote.id.is_constant() &&
                survey.session.is_about_state(vote.id))
                current_ = vote.id;
        }
    }
    held_ = {"held", [this, holding = entry_of(survey, holdings, {voter_})](
                         Scene& scene, const Segment& segment, Term before) {
                 return store_.ite(opens_it(scene, segment),
                                   survey_.at(scene, *segment.to, holding), before);
             }};
}

void OwnHoldings::judge(Scene& scene, Statement& statement, bool only_from_nothing) const {
    if (!lasts(scene.run)) return;
    const Term held = scene.ghost(scene.run.entry, held_);
    for (const auto& [id, weight] : votes_in(survey_, scene.run)) {
        const Term is_it = store_.both(store_.eq(id, id_), is_voter(survey_, scene, voter_));
        const Term is_right =
            only_from_nothing ? store_.implies(weight, held) : store_.eq(weight, held);
        statement.checks.push_back({.holds = store_.implies(is_it, is_right),
                                    .failure = "the vote of `account` does not weigh what it "
                                               "held when `proposal` was opened"});
    }
}

std::vector<Claim> OwnHoldings::hints() const {
    std::set<std::pair<Term, Term>> cases;
    for (const Run* run : survey_.actions()) {
        for (const Vote& vote : votes_in(survey_, *run)) {
            term::Substitution rigid{{run->sender, voter_}};
            if (!vote.id.is_constant() && !survey_.session.is_about_state(vote.id))
                rigid[vote.id] = id_;
            const Term weight = survey_.with(vote.weight, rigid);
            if (!survey_.session.is_about_state(weight)) continue;
            const Term is_it = store_.eq(survey_.with(vote.id, rigid), id_);
            for (const bool with_time : {false, true})
                cases.emplace(store_.both(is_it, lasting_conditions(*run, rigid, with_time)),
                              weight);
        }
    }
    std::vector<Claim> hints;
    for (const auto& [condition, weight] : cases) {
        hints.push_back(hint("a vote would weigh what was held",
                             [this, condition, weight](Scene& scene, const Snapshot& moment) {
                                 return store_.implies(scene.at(moment, condition),
                                                       store_.eq(scene.at(moment, weight),
                                                                 scene.ghost(moment, held_)));
                             }));
        hints.append_range(hints_on_counters(condition));
    }
    return hints;
}

std::vector<Claim> OwnHoldings::hints_on_counters(Term condition) const {
    std::vector<Claim> hints;
    const std::vector<const Variable*> used = variables_in(survey_, condition);
    for (const Variable* mark : used) {
        for (const Variable* counter : used) {
            if (counter->keys.empty() && mark->keys.size() == 2) {
                const bool is_first = mark->keys.front().type == "address";
                const Term entry =
                    entry_of(survey_, *mark, {is_first ? voter_ : id_, is_first ? id_ : voter_});
                hints.push_back(
                    hint(survey_, mark->name + " is empty beyond " + counter->name,
                         store_.implies(store_.lt(counter->value, id_), store_.is_zero(entry))));
            }
            if (!mark->has_keys({"address"}) || !counter->keys.empty()) continue;
            hints.push_back(hint(survey_, mark->name + " is at most " + counter->name,
                                 store_.le(entry_of(survey_, *mark, {voter_}), counter->value)));
        }
    }
    return hints;
}

Term OwnHoldings::lasting_conditions(const Run& run, const term::Substitution& rigid,
                                     bool with_time) const {
    Term all = term::one;
    for (const Term condition : run.path.conditions) {
        const Term general = survey_.with(condition, rigid);
        const auto is_changed = [&](const Variable* variable) {
            return !changes_in(survey_, *variable, run).empty();
        };
        if (!survey_.session.is_about_state(general) || (!with_time && survey_.has_time(general)) ||
            survey_.reads_in(general).empty())
            continue;
        if (std::ranges::none_of(variables_in(survey_, general), is_changed))
            all = store_.both(all, general);
    }
    return all;
}

Term OwnHoldings::opens_it(Scene& scene, const Segment& segment) const {
    Term opens = term::zero;
    if (current_) {
        const Term id = scene.at(*segment.to, *current_);
        opens = store_.both(store_.eq(id, id_), store_.ne(id, scene.at(*segment.from, *current_)));
    }
    for (const auto& [door, field] : openings_) {
        if (door != scene.run.door) continue;
        for (const std::vector<Term>& keys :
             keys_used(survey_, *field, scene.run, Event::Kind::write)) {
            if (segment.to->position == scene.run.end.position)
                opens = store_.either(opens, store_.eq(proposal_of(keys), id_));
        }
    }
    return opens;
}

}  // namespace assay::check::properties
