// The tally at execution meets the quorum.
#include <algorithm>

#include "check/audit/ballots.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"

namespace assay::check::properties {
namespace {

constexpr unsigned most_stages = 6;

bool is_named_quorum(const std::string& name) {
    return !mentions(name, {"proposal", "propose*", "max*", "denominator", "reached", "met",
                            "pending"}) &&
           (mentions(name, {"quorum", "threshold", "required", "needed"}) ||
            (mentions(name, {"min*"}) && mentions(name, {"vote", "approval", "confirmation",
                                                         "turnout", "participation", "support"})));
}

/// What a quorum that is a fraction is a part of: 100 for a percentage. Zero if it is none.
unsigned denominator_of(const std::string& name) {
    if (mentions(name, {"bps", "bp", "bip", "basis"})) return 10'000;
    return mentions(name, {"percent*", "pct", "numerator"}) ? 100 : 0;
}

std::optional<Variable> find_quorum(Survey& survey) {
    if (auto bound = bound_variable(survey, "quorum", 0)) return bound;
    std::vector<Variable> found;
    for (const Variable* field : fields_of_proposals(survey)) {
        if (field->is_number() && is_named_quorum(field->last_name())) found.push_back(*field);
    }
    if (auto computed =
            getter(survey, "uint", {"quorum", "quorumvote", "getquorum", "currentquorum"}))
        found.push_back(*std::move(computed));
    for (const Variable& variable : variables_of(survey)) {
        if (variable.is_number() && variable.keys.empty() && is_named_quorum(variable.name))
            found.push_back(variable);
    }
    std::ranges::stable_partition(
        found, [](const Variable& one) { return mentions(one.name, {"quorum"}); });
    return found.empty() ? std::nullopt : std::optional(found.front());
}

/// The variables of the comparisons in which the quorum meets a tally.
std::set<const Variable*> compared_with(Survey& survey, const Variable& quorum) {
    term::Store& store = survey.store;
    std::set<Term> comparisons;
    for (const Run& run : survey.session.runs()) {
        for (const Term part :
             is_call(run.door) ? term::subterms(store, run.path.conditions) : std::vector<Term>{}) {
            if (store.op(part) == term::Op::Lt) comparisons.insert(survey.rewound(part));
        }
    }
    std::set<const Variable*> found;
    for (const Term comparison : comparisons) {
        const std::vector<const Variable*> used = variables_in(survey, comparison);
        const auto is_tally = [&](const Variable* one) {
            return std::ranges::contains(tallies_of(survey), one->name, &Variable::name);
        };
        // The optimiser may move a constant by one.
        const auto is_near = [&](Term side) {
            return side.is_constant() && quorum.value.is_constant() &&
                   store.value(side) - store.value(quorum.value) + 1 <= Word{2};
        };
        const bool has_quorum =
            survey.contains(comparison, quorum.value) ||
            std::ranges::contains(used, quorum.name, &Variable::name) ||
            std::ranges::any_of(term::subterms(store, {&comparison, 1}), [&](Term part) {
                return std::ranges::any_of(store.operands(part), is_near);
            });
        if (has_quorum && std::ranges::any_of(used, is_tally)) found.insert_range(used);
    }
    return found;
}

struct Requirement {
    std::vector<Variable> tallies;
    Variable quorum;
    /// If the quorum is a fraction.
    std::optional<Variable> whole{};

    Term is_met(Survey& survey, Scene& scene, const Snapshot& moment, Term id) const {
        term::Store& store = scene.store;
        const auto value_of = [&](const Variable& variable) {
            return variable.keys.empty() ? survey.at(scene, moment, variable.value)
                                         : stored_entry(survey, scene, moment, variable, id);
        };
        Wide votes;
        for (const Variable& tally : tallies) votes = scene.integers().add(votes, value_of(tally));
        Term needed = value_of(quorum);
        if (whole)
            needed = store.div(store.mul(value_of(*whole), needed),
                               store.constant(denominator_of(quorum.name)));
        return scene.integers().at_most(needed, votes);
    }
};

/// Those that mark a proposal as executed, or that make the call which it holds.
std::vector<Door> executors_of(Survey& survey) {
    std::vector<Door> doors;
    for (const Run* run : survey.actions()) {
        if (std::ranges::contains(doors, run->door) || proposals_in(survey, *run).empty()) continue;
        const auto is_done = [&](const Variable* field) {
            const auto sets = [](const Change& change) { return change.after != term::zero; };
            return mentions(field->last_name(), {"executed", "done", "enacted", "passed"}) &&
                   std::ranges::any_of(changes_in(survey, *field, *run), sets);
        };
        const std::string name = name_of(run->door);
        if (mentions(name, {"cancel*", "refund*", "reclaim*", "veto", "unlock", "withdraw*"}))
            continue;
        const auto is_proposed = [&](const Event& call) {
            if (!is_outward(call)) return false;
            const auto names_it = [&](Term id) {
                return survey.contains(id, call.target) && id != call.target;
            };
            if (std::ranges::any_of(proposals_in(survey, *run), names_it)) return true;
            const Term terms = survey.rewound(survey.store.bit_xor(call.target, call.value));
            return std::ranges::any_of(variables_in(survey, terms), [&](const Variable* used) {
                return std::ranges::contains(fields_of_proposals(survey), used);
            });
        };
        if (mentions(name, {"execute*", "enact*"}) ||
            std::ranges::any_of(fields_of_proposals(survey), is_done) ||
            std::ranges::any_of(run->events, is_proposed)) {
            doors.push_back(run->door);
        }
    }
    return doors;
}

Claim claim_for(Survey& survey, const Requirement& requirement, const std::vector<Door>& executors,
                Term any_id) {
    // A door that both settles and acts has acted only if it has made its call.
    std::vector<Door> callers;
    for (const Run* run : survey.actions()) {
        if (std::ranges::any_of(run->events, is_outward)) callers.push_back(run->door);
    }
    const auto judge = [&survey, requirement, executors, callers, any_id](Scene& scene,
                                                                          Statement& statement) {
        const Run& run = scene.run;
        if (!lasts(run) || !std::ranges::contains(executors, run.door)) return;
        const auto action = std::ranges::find_if(run.events, is_outward);
        if (action == run.events.end() && std::ranges::contains(callers, run.door) &&
            !mentions(name_of(run.door), {"execute*"}))
            return;
        const Snapshot& moment = action != run.events.end() ? action->before : run.end;
        for (const Term id : proposals_in(survey, run)) {
            const Term is_met = scene.store.either(requirement.is_met(survey, scene, run.entry, id),
                                                   requirement.is_met(survey, scene, moment, id));
            statement.checks.push_back(
                {.holds = scene.store.implies(scene.store.eq(id, any_id), is_met),
                 .failure = run.door.name() + " carries out `proposal` with fewer votes than " +
                            requirement.quorum.name});
        }
    };
    std::string sum;
    for (const Variable& tally : requirement.tallies)
        sum += (sum.empty() ? "" : " + ") + tally.name;
    const std::string of_whole = requirement.whole ? " of " + requirement.whole->name : "";
    return {.text = "When a proposal is executed, " + sum + " is at least " +
                    requirement.quorum.name + of_whole,
            .of_run = judge,
            .concerns = [](const Door& door) { return is_call(door) && !door.is_view(); }};
}

/// From some stage on a proposal has its quorum, and its vote is over.
std::vector<Claim> hints_for(Survey& survey, const Requirement& requirement, Term id) {
    term::Store& store = survey.store;
    std::vector<Term> stages;
    std::vector<Term> ends;
    const Snapshot& start = survey.session.start();
    for (const Variable* field : fields_of_proposals(survey)) {
        const Term value = entry_of(survey, *field, {id});
        std::set<Term> set_to;
        for (const Change& change : changes_of(survey, *field)) {
            if (change.after.is_constant() && change.after != term::zero)
                set_to.insert(store.eq(value, change.after));
            const bool is_later_time = survey.contains(change.after, start.timestamp) ||
                                       survey.contains(change.after, start.number);
            if (!is_later_time) continue;
            const Term clock =
                survey.contains(change.after, start.timestamp) ? start.timestamp : start.number;
            if (mentions(field->last_name(), {"eta", "queued", "ready*", "executable*"})) {
                set_to.insert(store.truth(value));
            } else if (!mentions(field->last_name(), {"snapshot", "start*", "created"})) {
                ends.append_range(std::array{store.lt(value, clock), store.le(value, clock)});
            }
        }
        stages.append_range(set_to);
    }
    stages.resize(std::min<size_t>(stages.size(), most_stages));
    std::vector<Claim> hints;
    for (const Term stage : stages) {
        hints.push_back(
            hint("a proposal in some stage has its quorum",
                 [&survey, requirement, stage, id](Scene& scene, const Snapshot& moment) {
                     return scene.store.implies(survey.at(scene, moment, stage),
                                                requirement.is_met(survey, scene, moment, id));
                 }));
        for (const Term is_over : std::set(std::from_range, ends))
            hints.push_back(hint(survey, "the vote on a proposal in some stage is over",
                                 store.implies(stage, is_over)));
    }
    return hints;
}

Reading read(Survey& survey) {
    const auto has_quorum = [](const project::Function& function) {
        return mentions(function.name, {"quorum"});
    };
    const bool is_offered = std::ranges::any_of(survey.contract.functions, has_quorum);
    const std::vector<Variable>& tallies = tallies_of(survey);
    if (tallies.empty())
        return is_offered ? coverage_only("no stored tally was found; bind `tally`")
                          : not_found(survey, "it tallies no votes");
    const std::optional<Variable> quorum = find_quorum(survey);
    if (!quorum)
        return is_offered ? coverage_only("the quorum is not in the contract's own state")
                          : not_found(survey, "it has no quorum");
    const std::vector<Door> executors = executors_of(survey);
    if (executors.empty()) return not_found(survey, "it executes no proposal");

    Requirement all{tallies, *quorum};
    const std::set<const Variable*> compared = compared_with(survey, *quorum);
    if (denominator_of(quorum->name) != 0 && quorum->home != Variable::Home::getter) {
        for (const Variable* other : compared) {
            if (other->name == quorum->name || other->home == Variable::Home::constant ||
                std::ranges::contains(tallies, other->name, &Variable::name))
                continue;
            if (all.whole || other->keys.size() > 1)
                return coverage_only("it is not clear of what " + quorum->name + " is a fraction");
            all.whole = *other;
        }
        if (!all.whole)
            return coverage_only("it is not clear of what " + quorum->name + " is a fraction");
    }
    Requirement counted = all;
    std::erase_if(counted.tallies, [&](const Variable& tally) {
        return compared.empty() ? mentions(tally.last_name(), {"no", "nay", "against", "abstain*"})
                                : !std::ranges::contains(compared, tally.name, &Variable::name);
    });
    const Term id = any_proposal(survey);
    Reading reading{.claim = claim_for(survey, counted, executors, id),
                    .hints = hints_for(survey, counted, id),
                    .bindings = {quorum->as("quorum")},
                    .reason =
                        "only all the tallies together meet the quorum, and it is not clear which "
                        "count; bind `tally`"};
    if (compared.empty() && counted.tallies.size() != tallies.size())
        reading.weakest = {claim_for(survey, all, executors, id)};
    for (const Variable& tally : counted.tallies) reading.bindings.push_back(tally.as("tally"));
    for (const Door& door : executors)
        reading.bindings.push_back({"execute", "function", door.name()});
    return reading;
}

}  // namespace

Property quorum() {
    return {"quorum",
            {"quorum", "tally"},
            {"critical",
             "Compare the tally with the quorum when the proposal is executed, or once no vote can "
             "change any more."},
            read};
}

}  // namespace assay::check::properties
