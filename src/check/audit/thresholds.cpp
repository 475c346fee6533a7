#include "check/audit/thresholds.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

bool is_named_quorum(const std::string& name) {
    return !mentions(name, {"proposal", "propose*", "max*", "denominator", "reached", "met",
                            "pending"}) &&
           (mentions(name, {"quorum", "threshold", "required", "needed"}) ||
            (mentions(name, {"min*"}) && mentions(name, {"vote", "approval", "confirmation",
                                                         "turnout", "participation", "support"})));
}

std::optional<Term> denominator_of(Survey& survey, const std::string& name) {
    if (mentions(name, {"bps", "bp", "bip", "basis"})) return survey.store.constant(10'000);
    if (mentions(name, {"percent*", "pct"})) return survey.store.constant(100);
    if (!mentions(name, {"numerator", "fraction", "ratio"})) return std::nullopt;
    for (const Variable& variable : variables_of(survey)) {
        if (variable.keys.empty() &&
            mentions(variable.name, {"denominator", "wad", "precision", "scale", "bps"}))
            return variable.value;
    }
    return survey.store.constant(100);
}

const Variable* find_setting(Survey& survey) {
    const Variable* found = nullptr;
    const auto rank = [](const Variable& one) {
        return std::pair(mentions(one.name, {"quorum"}), !mentions(one.name, {"min*"}));
    };
    for (const Variable& variable : variables_of(survey)) {
        if (variable.is_number() && variable.keys.empty() && is_named_quorum(variable.name) &&
            (found == nullptr || rank(variable) > rank(*found)))
            found = &variable;
    }
    return found;
}

bool comes_from(Survey& survey, const Variable& field, const Variable& setting) {
    return std::ranges::any_of(changes_of(survey, field), [&](const Change& change) {
        return !survey.has_time(change.after) && survey.contains(change.after, setting.value);
    });
}

std::optional<Variable> find_quorum(Survey& survey) {
    if (auto bound = bound_variable(survey, "quorum", 0)) return bound;
    const Variable* setting = find_setting(survey);
    std::vector<Variable> found;
    for (const Variable* field : fields_of_proposals(survey)) {
        if (!field->is_number() || field->keys.empty()) continue;
        if (setting != nullptr && !setting->value.is_constant() &&
            comes_from(survey, *field, *setting) && mentions(setting->name, {"quorum"}))
            return *field;
        if (mentions(field->last_name(), {"needed", "required"})) return *field;
        if (is_named_quorum(field->last_name())) found.push_back(*field);
    }
    if (auto computed =
            getter(survey, "uint", {"quorum", "quorumvote", "getquorum", "currentquorum"}))
        found.push_back(*std::move(computed));
    for (const project::Function& function : survey.contract.functions) {
        if (function.inputs.size() != 1 || !is_named_quorum(function.name)) continue;
        auto computed = getter(survey, function);
        if (!computed || !computed->is_number()) continue;
        // It takes a proposal's id, or as a governor's does, a time that it need not use.
        const auto is_field = [&](const Variable* used) {
            return std::ranges::contains(fields_of_proposals(survey), used) && !used->keys.empty();
        };
        if (!survey.contains(computed->value, computed->keys.front().placeholder))
            computed->keys.clear();
        if (computed->keys.empty() ||
            std::ranges::any_of(variables_in(survey, computed->value), is_field))
            found.push_back(*std::move(computed));
    }
    if (setting != nullptr) found.push_back(*setting);
    std::ranges::stable_partition(
        found, [](const Variable& one) { return mentions(one.name, {"quorum"}); });
    return found.empty() ? std::nullopt : std::optional(found.front());
}

bool is_against(const Variable& tally) {
    return mentions(tally.last_name(), {"no", "nay", "against", "reject*", "veto*", "oppos*",
                                        "object*", "down*", "con", "denial", "disapprov*"});
}

/// The comparisons in which the quorum meets a tally, short of those that reject a proposal.
std::vector<Term> comparisons_with(Survey& survey, const Variable& quorum) {
    term::Store& store = survey.store;
    std::set<Term> comparisons;
    for (const Run& run : survey.session.runs()) {
        for (const Term part :
             is_call(run.door) ? term::subterms(store, run.path.conditions) : std::vector<Term>{}) {
            if (store.op(part) == term::Op::Lt) comparisons.insert(survey.rewound(part));
        }
    }
    const std::vector<const Variable*> sources = variables_in(survey, quorum.value);
    std::vector<Term> found;
    for (const Term comparison : comparisons) {
        const std::vector<const Variable*> used = variables_in(survey, comparison);
        const auto is_tally = [&](const Variable* one) {
            return std::ranges::contains(tallies_of(survey), one->name, &Variable::name) &&
                   !is_against(*one);
        };
        // The optimiser may move a constant by one.
        const auto is_near = [&](Term side) {
            return side.is_constant() && quorum.value.is_constant() &&
                   store.value(side) - store.value(quorum.value) + 1 <= Word{2};
        };
        const bool has_quorum =
            survey.contains(comparison, quorum.value) ||
            std::ranges::find_first_of(used, sources) != used.end() ||
            std::ranges::any_of(term::subterms(store, {&comparison, 1}), [&](Term part) {
                return std::ranges::any_of(store.operands(part), is_near);
            });
        if (has_quorum && std::ranges::any_of(used, is_tally)) found.push_back(comparison);
    }
    return found;
}

/// Whether two of them count different votes altogether, so that one may be to reject.
bool are_at_odds(Survey& survey, std::span<const Term> comparisons) {
    std::vector<std::set<std::pair<const Variable*, Term>>> counted;
    for (const Term comparison : comparisons) {
        auto& votes = counted.emplace_back();
        for (const Variable* used : variables_in(survey, comparison)) {
            if (!std::ranges::contains(tallies_of(survey), used->name, &Variable::name)) continue;
            for (const Term read : survey.reads_in(comparison)) {
                if (const auto keys = keys_in(survey, *used, survey.store.operand(read, 0)))
                    votes.emplace(used, keys->size() > 1 ? keys->back() : term::zero);
            }
        }
        const auto is_apart = [&](const auto& other) {
            return std::ranges::find_first_of(votes, other) == votes.end();
        };
        if (std::ranges::any_of(counted, is_apart)) return true;
    }
    return false;
}

/// A tally for each option that is compared with the quorum, or else for each that is usual.
std::vector<Variable> by_option(Survey& survey, const Variable& tally,
                                std::span<const Term> comparisons) {
    const auto [option_key, type] = tally.keys.back();
    if (type != "bool" && type != "uint8" && !type.starts_with("enum ")) return {};
    std::set<Term> options;
    if (comparisons.empty()) options = {term::zero, term::one, term::small(2), term::small(3)};
    for (const Term comparison : comparisons) {
        for (const Term read : survey.reads_in(comparison)) {
            if (const auto keys = keys_in(survey, tally, survey.store.operand(read, 0)))
                options.insert(keys->back());
        }
    }
    std::vector<Variable> tallies;
    for (const Term option : options) {
        if (!option.is_constant()) return {};
        Variable& one = tallies.emplace_back(tally);
        one.name += "[" + to_decimal(survey.store.value(option)) + "]";
        one.keys.pop_back();
        one.value = survey.with(one.value, {{option_key, option}});
        one.place->pattern = survey.with(one.place->pattern, {{option_key, option}});
    }
    return tallies;
}

/// What is stored with the proposal outranks what is compared, since that may be the very fault.
void find_whole(Survey& survey, Threshold& threshold, const std::set<const Variable*>& compared) {
    const auto is_total = [](const Variable& one) {
        return one.is_number() && mentions(one.last_name(), {"supply", "total*", "electorate",
                                                             "membercount", "eligible"});
    };
    for (const Variable* field : fields_of_proposals(survey)) {
        if (!field->keys.empty() && is_total(*field)) return void(threshold.whole = *field);
    }
    for (const Run* run : survey.actions()) {
        for (const Event* call : events_of(*run, Event::Kind::call)) {
            if (selector_of(survey.session.scene(*run), *call) == past_supply)
                return void(threshold.snapshot = snapshot_of(survey));
        }
    }
    std::vector<const Variable*> others;
    for (const Variable& other : variables_of(survey)) {
        const bool may_be =
            compared.empty() ? is_total(other) && other.keys.empty() : compared.contains(&other);
        if (may_be && other.name != threshold.quorum.name && other.keys.size() < 2 &&
            !std::ranges::contains(tallies_of(survey), other.name, &Variable::name))
            others.push_back(&other);
    }
    if (others.size() > 1)
        std::erase_if(others, [&](const Variable* other) { return !is_total(*other); });
    if (others.size() == 1) threshold.whole = *others.front();
}

}  // namespace

std::string Threshold::text() const {
    std::string text;
    for (const Variable& tally : tallies) text += (text.empty() ? "" : " + ") + tally.name;
    text += " is at least " + quorum.name;
    if (whole) return text + " of " + whole->name + ", rounded down";
    if (snapshot != nullptr) return text + " of the supply at " + snapshot->name + ", rounded down";
    return text;
}

std::optional<Threshold> threshold_of(Survey& survey) {
    const std::optional<Variable> quorum = find_quorum(survey);
    if (!quorum) return std::nullopt;
    const std::vector<Term> comparisons = comparisons_with(survey, *quorum);
    std::set<const Variable*> compared;
    for (const Term comparison : comparisons)
        compared.insert_range(variables_in(survey, comparison));
    Threshold threshold{
        .quorum = *quorum, .tallies = tallies_of(survey), .is_compared = !compared.empty()};
    if (quorum->home != Variable::Home::getter)
        threshold.denominator = denominator_of(survey, quorum->name);
    if (threshold.denominator) find_whole(survey, threshold, compared);
    if (const Variable* setting = find_setting(survey);
        setting != nullptr && !quorum->keys.empty() && quorum->place && !threshold.denominator)
        threshold.setting = setting;
    std::erase_if(threshold.tallies, [&](const Variable& tally) {
        return compared.empty() ? is_against(tally) || mentions(tally.last_name(), {"abstain*"})
                                : !std::ranges::contains(compared, tally.name, &Variable::name);
    });
    threshold.is_in_doubt = are_at_odds(survey, comparisons);
    if (!threshold.tallies.empty() && threshold.tallies.front().keys.size() > 1) {
        threshold.tallies = threshold.tallies.size() == 1
                                ? by_option(survey, threshold.tallies.front(), comparisons)
                                : std::vector<Variable>{};
    }
    return threshold;
}

}  // namespace assay::check::properties
