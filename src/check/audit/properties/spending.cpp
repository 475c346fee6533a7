// A balance falls only by its owner's call, or within an allowance that falls by at least as much.
#include <algorithm>

#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"
#include "check/audit/privileges.hpp"

namespace assay::check::properties {
namespace {

/// Formulas about any account and the caller.
struct Roles {
    std::vector<Term> balances;
    std::optional<Term> allowance;
    std::vector<Term> approvals;
    /// A rigid address, where there are approvals.
    Term spender;
    /// A narrower allowance cannot hold 2^256 - 1, and may be meant to have no limit at its own
    /// top.
    Word unlimited = Word::max();
};

/// Flags by which an owner lets another spend without limit.
std::vector<Variable> operators_of(Survey& survey) {
    for (const char* signature :
         {"isApprovedForAll(address,address)", "isOperator(address,address)"}) {
        if (auto standard = getter(survey, signature)) return {*std::move(standard)};
    }
    std::vector<Variable> found;
    for (const Variable& flags : variables_of(survey)) {
        if (flags.type != "bool" || !flags.has_keys({"address", "address"})) continue;
        const std::optional<size_t> owner = key_of_granter(survey, flags);
        if (owner &&
            mentions(flags.name, {"operator", "approv*", "allow*", "delegate*", "authori*", "agent",
                                  "spender", "trust*", "manager", "can", "permit*"})) {
            found.push_back(flags);
            if (owner == 1) std::ranges::reverse(found.back().keys);
        }
    }
    return found;
}

/// Where each owner names one spender and an amount: that amount, for the caller.
std::optional<Variable> mandate_of(Survey& survey, std::span<const Variable> ledgers) {
    const auto is_field = [&](const Variable& one) {
        return one.has_keys({"address"}) && key_of_granter(survey, one);
    };
    for (const Variable& spender : variables_of(survey)) {
        if (spender.type != "address" || !is_field(spender)) continue;
        for (const Variable& limit : variables_of(survey)) {
            if (!limit.is_number() ||
                std::ranges::contains(ledgers, limit.value, &Variable::value) || !is_field(limit))
                continue;
            const auto is_set_with_it = [&](const Change& change) {
                return !changes_in(survey, spender, *change.run).empty() &&
                       !survey.has_time(change.after) &&
                       !survey.contains(change.after, change.before);
            };
            if (mentions(limit.last_name(),
                         {"expir*", "deadline", "until", "period", "interval"}) ||
                std::ranges::none_of(changes_of(survey, limit), is_set_with_it))
                continue;
            Variable mandate = limit;
            mandate.keys.push_back({survey.key(1, symbolic::address_bits), "address"});
            mandate.value =
                survey.store.ite(survey.store.eq(spender.value, mandate.keys.back().placeholder),
                                 limit.value, term::zero);
            mandate.place.reset();
            return mandate;
        }
    }
    return std::nullopt;
}

/// The doors that ask about something else that an owner has given another account.
std::vector<Door> doors_with_other_grants(Survey& survey, std::span<const Term> known) {
    std::vector<Door> doors;
    for (const Variable& grants : variables_of(survey)) {
        if (std::ranges::count(grants.keys, "address", &Variable::Key::type) < 2 ||
            !key_of_granter(survey, grants))
            continue;
        // The other fields of a known grant, such as its expiry, only narrow it.
        const std::string mapping = grants.name.substr(0, grants.name.find('.'));
        const auto is_of_it = [&](Term grant) {
            return std::ranges::any_of(variables_in(survey, grant), [&](const Variable* used) {
                return used->name.substr(0, used->name.find('.')) == mapping;
            });
        };
        if (std::ranges::any_of(known, is_of_it)) continue;
        for (const Run* run : survey.actions()) {
            if (!keys_used(survey, grants, *run, Event::Kind::read).empty())
                doors.push_back(run->door);
        }
    }
    return doors;
}

Term is_allowed(Survey& survey, Scene& scene, const Roles& roles,
                std::span<const Segment> stretches, const Wide& fall) {
    term::Store& store = scene.store;
    Term allowed = term::zero;
    // An approval may be given during one of the run's calls.
    for (const Segment& stretch : stretches) {
        for (const Term approval : roles.approvals) {
            allowed = store.either(allowed, survey.at(scene, *stretch.from, approval));
        }
        if (!roles.allowance) continue;
        const Term allowance = survey.at(scene, *stretch.from, *roles.allowance);
        allowed = store.either(allowed, store.eq(allowance, store.constant(roles.unlimited)));
    }
    if (!roles.allowance) return allowed;
    const Wide spent =
        contract::Arithmetic::negate(rise_over(survey, scene, stretches, *roles.allowance));
    return store.either(allowed, scene.integers().at_most(fall, spent));
}

void judge(Survey& survey, const Roles& roles, Scene& scene, Statement& statement) {
    if (!lasts(scene.run)) return;
    term::Store& store = scene.store;
    const Term owner = survey.at(scene, scene.run.entry, survey.any_account());
    const Term is_exempt =
        store.either(store.eq(owner, scene.run.sender), store.eq(owner, scene.self()));
    for (const std::vector<Segment>& stretches : unbroken_stretches(scene.run)) {
        for (const Term balance : roles.balances) {
            const Wide fall =
                contract::Arithmetic::negate(rise_over(survey, scene, stretches, balance));
            const Term stays = scene.integers().at_most(fall, term::zero);
            if (stays == term::one) continue;
            statement.checks.push_back(
                {.holds = store.either(store.either(stays, is_exempt),
                                       is_allowed(survey, scene, roles, stretches, fall)),
                 .failure =
                     "the balance of `account` falls by more than it has allowed the caller"});
        }
    }
    note_reached(statement);
}

/// An operator is only as good as the call that approved it. An admin's may be meant to count.
void judge_approvals(Survey& survey, const Roles& roles, Scene& scene, Statement& statement,
                     bool is_lenient) {
    if (!lasts(scene.run) || checks_signature(scene)) return;
    term::Store& store = scene.store;
    const Term owner = survey.at(scene, scene.run.entry, survey.any_account());
    for (const Term approval : roles.approvals) {
        const Term is_approved =
            store.truth(survey.with(approval, {{survey.caller, roles.spender}}));
        Term gains = term::zero;
        for (const auto& [from, to] : own_stretches(scene.run)) {
            const Term before = survey.at(scene, *from, is_approved);
            const Term after = survey.at(scene, *to, is_approved);
            if (before != after)
                gains = store.either(gains, store.both(store.is_zero(before), after));
        }
        if (gains == term::zero) continue;
        Term may = store.either(store.eq(owner, scene.run.sender), store.eq(owner, scene.self()));
        may = store.either(may, survey.at(scene, scene.run.entry, approval));
        if (is_lenient) may = store.either(may, caller_is_holder(survey, scene));
        statement.checks.push_back(
            {.holds = store.implies(gains, may),
             .failure = "`spender` is approved for `account` by another's call"});
    }
}

Reading read(Survey& survey) {
    const std::vector<Variable>& ledgers = balances_of(survey);
    if (ledgers.empty()) return not_found(survey, "it keeps no balances");
    if (survey.contract.find_function("getApproved(uint256)") != nullptr ||
        survey.contract.find_function("allowance(address,address,uint256)") != nullptr) {
        return coverage_only("its approvals are for single token ids");
    }
    Reading reading{.hints = sum_hints(survey)};
    Roles roles;
    std::vector<std::string> names;
    for (const Variable& ledger : ledgers) {
        roles.balances.push_back(any_balance(survey, ledger));
        reading.bindings.push_back(ledger.as("balances"));
        names.push_back(ledger.name);
    }
    std::string text = "An entry of " + in_prose(names) +
                       ", other than the contract's own, falls only by its owner's call";
    const std::vector<Term> pair{survey.any_account(), survey.caller};
    if (const auto allowances =
            allowances_of(survey).or_else([&] { return mandate_of(survey, ledgers); })) {
        roles.allowance = entry_of(survey, *allowances, pair);
        reading.bindings.push_back(allowances->as("allowances"));
        text += ", or if the caller's entry of " + allowances->name +
                " is 2^256 - 1 or falls by as much";
    }
    for (const Variable& operators : operators_of(survey)) {
        roles.approvals.push_back(entry_of(survey, operators, pair));
        reading.bindings.push_back(operators.as("operators"));
        text += ", or by a caller that it has approved in " + operators.name;
    }
    if (!roles.approvals.empty())
        roles.spender = survey.session.rigid("spender", symbolic::address_bits);
    const auto claim = [&](bool is_lenient, const std::vector<Door>& excused) {
        const auto of_run = [&survey, roles, is_lenient, excused](Scene& scene,
                                                                  Statement& statement) {
            if (std::ranges::contains(excused, scene.run.door)) return;
            if (!is_lenient || !checks_signature(scene)) judge(survey, roles, scene, statement);
            judge_approvals(survey, roles, scene, statement, is_lenient);
        };
        return Claim{.text = text, .of_run = of_run, .concerns = is_call};
    };
    reading.claim = claim(false, {});
    std::vector<Term> grants = roles.approvals;
    if (roles.allowance) {
        grants.push_back(*roles.allowance);
        roles.unlimited = survey.store.facts(*roles.allowance).max;
    }
    const std::vector<Door> excused = doors_with_other_grants(survey, grants);
    const auto is_signed = [&](const Run* run) {
        return checks_signature(survey.session.scene(*run));
    };
    if (!excused.empty() || !roles.approvals.empty() || roles.unlimited != Word::max() ||
        std::ranges::any_of(survey.actions(), is_signed)) {
        reading.weakest = {claim(true, excused)};
        reading.reason =
            "a balance falls on a signature or another kind of grant, and what that authorises is "
            "not stated";
    }
    if (std::ranges::any_of(ledgers, [](const Variable& ledger) { return !ledger.place; })) {
        reading.weakest.clear();
        reading.is_guess = true;
        reading.reason = "balances are computed, so one can fall although nothing is spent";
    }
    return reading;
}

}  // namespace

Property spending() {
    return {"spending",
            {"balances", "allowances"},
            {"critical",
             "Before debiting another account, take the whole debit, fees included, from the "
             "allowance that this account gave the caller."},
            read};
}

}  // namespace assay::check::properties
