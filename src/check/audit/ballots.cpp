#include "check/audit/ballots.hpp"

#include <algorithm>

#include "check/audit/ledgers.hpp"

namespace assay::check::properties {
namespace {

struct Tallies {
    std::vector<Variable> all;
};

bool is_by_id(const Variable& variable) {
    return variable.keys.size() == 1 && variable.keys.front().type != "address";
}

Tallies find_tallies(Survey& survey) {
    if (auto bound = bound_variable(survey, "tally", 1)) return {{*std::move(bound)}};
    Tallies tallies;
    for (const Variable& ledger : ledgers_of(survey)) {
        const auto is_vote = [&](const Change& change) {
            return survey.contains(change.after, change.before) &&
                   (mentions(name_of(change.run->door), {"vote", "cast", "approve", "confirm",
                                                         "support", "back", "endorse", "sign"}) ||
                    mentions(ledger.last_name(),
                             {"vote", "yes", "yea", "aye", "nay", "against", "abstain*", "tally",
                              "approval", "confirmation", "support"}));
        };
        if (is_by_id(ledger) && std::ranges::any_of(changes_of(survey, ledger), is_vote)) {
            tallies.all.push_back(ledger);
        }
    }
    return tallies;
}

}  // namespace

const std::vector<Variable>& tallies_of(Survey& survey) { return survey.once(find_tallies).all; }

Term any_proposal(Survey& survey) {
    return survey.session.rigid("proposal",
                                bits_of_key(tallies_of(survey).front().keys.front().type));
}

std::vector<const Variable*> fields_of_proposals(Survey& survey) {
    const std::vector<Variable>& tallies = tallies_of(survey);
    std::vector<const Variable*> fields;
    for (const Variable& variable : variables_of(survey)) {
        if (tallies.empty() || !is_by_id(variable) ||
            std::ranges::contains(tallies, variable.name, &Variable::name))
            continue;
        const auto as_number = [](const Variable& one) {
            return one.is_in_array() ? "uint256" : one.keys.front().type;
        };
        if (as_number(variable) == as_number(tallies.front())) fields.push_back(&variable);
    }
    return fields;
}

std::vector<Term> proposals_in(Survey& survey, const Run& run) {
    std::vector<const Variable*> all = fields_of_proposals(survey);
    for (const Variable& tally : tallies_of(survey)) all.push_back(&tally);
    std::set<Term> ids;
    for (const Variable* variable : all) {
        for (const Event::Kind how : {Event::Kind::read, Event::Kind::write}) {
            for (const std::vector<Term>& keys : keys_used(survey, *variable, run, how))
                ids.insert(keys.front());
        }
    }
    return {ids.begin(), ids.end()};
}

}  // namespace assay::check::properties
