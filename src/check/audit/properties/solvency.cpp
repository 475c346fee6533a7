// Between transactions, the contract's ether covers the ledger that withdrawals pay from.
#include <algorithm>

#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"
#include "check/audit/pots.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

/// Their subsets are tried as what the contract must hold beside the ledger.
constexpr size_t most_reserves = 3;

/// How a ledger bears on the contract's ether.
struct Evidence {
    bool is_paid_from = false;
    /// Some deposit or withdrawal moves it by the very amount of ether, fees aside.
    bool counts_wei = false;
    /// Why its sum is not what the contract owes, if so.
    std::string doubt;
};

std::vector<Term> ether_sent(Survey& survey, const Run& run) {
    std::vector<Term> amounts;
    for (const Payment& payment : payments_of(survey.session.scene(run))) {
        if (!payment.token) amounts.push_back(payment.amount);
    }
    return amounts;
}

bool is_but_for_fee(Survey& survey, const Run& run, Term amount, Term whole) {
    term::Store& store = survey.store;
    if (whole.is_constant() || amount.is_constant()) return false;
    const Op op = store.op(amount);
    if (op == Op::Sub && store.operand(amount, 0) == whole) return true;
    if (op == Op::Add && std::ranges::contains(store.operands(amount), whole)) return true;
    return survey.is_certain(run, store.eq(amount, whole)) && survey.is_possible(run, amount);
}

bool has_changing_rate(Survey& survey, Term amount) {
    term::Store& store = survey.store;
    return std::ranges::any_of(term::subterms(store, {&amount, 1}), [&](Term part) {
        const Op op = store.op(part);
        return (op == Op::Div || op == Op::MulDiv) &&
               !survey.reads_in(store.operands(part).back()).empty();
    });
}

bool reads(Survey& survey, const Variable& ledger, const Run& run, Term term) {
    if (!std::ranges::any_of(survey.reads_in(term), [&](Term read) {
            return keys_in(survey, ledger, survey.store.operand(read, 0)).has_value();
        })) {
        return false;
    }
    const std::optional<Term> formula = survey.formula_of(run, term);
    return !formula || ledger.home == Variable::Home::getter ||
           std::ranges::contains(variables_in(survey, *formula), ledger.name, &Variable::name);
}

void weigh_payment(Survey& survey, const Variable& ledger, const Run& run,
                   std::span<const Change> changes, Evidence& evidence) {
    term::Store& store = survey.store;
    const std::vector<Term> amounts = ether_sent(survey, run);
    if (amounts.empty()) return;
    bool is_changed = false;
    bool is_debited = false;
    for (const Change& change : changes) {
        if (change.run != &run) continue;
        is_changed = true;
        if (!can_fall(survey, change)) continue;
        const Term fall = store.sub(change.before, change.after);
        const auto is_by_ledger = [&](Term amount) {
            return survey.contains(amount, fall) || reads(survey, ledger, run, amount) ||
                   survey.contains(fall, amount);
        };
        is_debited |= std::ranges::any_of(amounts, is_by_ledger);
        for (const Term amount : amounts) {
            const auto formula = survey.formula_of(run, amount);
            evidence.counts_wei |= is_but_for_fee(survey, run, amount, fall) ||
                                   (formula && formula == survey.formula_of(run, fall));
            if (has_changing_rate(survey, amount))
                evidence.doubt = "is paid out at a rate that changes";
        }
    }
    evidence.is_paid_from |= is_debited || evidence.counts_wei;
    if (is_changed) return;
    // A withdrawal that forgets to debit, unless it keeps count elsewhere.
    const auto limits = [&](Term condition) {
        return reads(survey, ledger, run, condition) &&
               std::ranges::any_of(amounts,
                                   [&](Term amount) { return survey.contains(condition, amount); });
    };
    const auto is_entry = [&](Term amount) { return reads(survey, ledger, run, amount); };
    if (std::ranges::none_of(amounts, is_entry) &&
        std::ranges::none_of(run.path.conditions, limits))
        return;
    evidence.is_paid_from = true;
    const auto keeps_count = [&](const Event* write) {
        return !write->slot.is_constant() &&
               (write->value != run.entry.timestamp ||
                std::ranges::contains(events_of(run, Event::Kind::read), write->slot,
                                      &Event::slot));
    };
    if (std::ranges::any_of(events_of(run, Event::Kind::write), keeps_count)) {
        evidence.doubt = "stays as it is when " + run.door.name() + " has paid from it";
    }
}

Evidence weigh(Survey& survey, const Variable& ledger) {
    Evidence evidence;
    const std::vector<Change> changes = changes_of(survey, ledger);
    for (const Run* run : survey.actions()) weigh_payment(survey, ledger, *run, changes, evidence);
    if (!evidence.is_paid_from) return evidence;
    for (const Change& change : changes) {
        const Run& run = *change.run;
        const Term rise = survey.store.sub(change.after, change.before);
        evidence.counts_wei = evidence.counts_wei || is_but_for_fee(survey, run, rise, run.value);
        const auto is_tokens = [&](const Payment& payment) {
            return payment.token && std::ranges::contains(change.keys, *payment.token);
        };
        if (std::ranges::any_of(payments_of(survey.session.scene(run)), is_tokens))
            evidence.doubt = "counts tokens too";
    }
    if (ledger.is_in_array()) evidence.doubt = "is in an array";
    if (!evidence.counts_wei && evidence.doubt.empty()) evidence.doubt = "does not count wei";
    return evidence;
}

/// Deposits that are only ever set are no ledger by their changes, but are owed all the same.
std::vector<Variable> uncleared_deposits(Survey& survey) {
    std::vector<Variable> deposits = variables_of(survey);
    std::erase_if(deposits, [&](const Variable& one) {
        if (!one.is_number() || !one.has_keys({"address"})) return true;
        const Evidence evidence = weigh(survey, one);
        return !evidence.is_paid_from || !evidence.doubt.empty();
    });
    return deposits;
}

/// That the ether covers the ledgers and a formula besides.
contract::StateFact covers(Survey& survey, std::vector<contract::Family> ledgers,
                           std::vector<Term> besides, bool with_pots = false) {
    return [&survey, ledgers = std::move(ledgers), besides = std::move(besides), with_pots](
               Scene& scene, const Snapshot& moment) {
        contract::Arithmetic& integers = scene.integers();
        Wide owed;
        for (const contract::Family& ledger : ledgers)
            owed = integers.add(owed, scene.sum(moment, ledger));
        for (const Term reserve : besides)
            owed = integers.add(owed, survey.at(scene, moment, reserve));
        if (!with_pots) return integers.at_most(owed, moment.balance);
        Term is_exact = term::one;
        for (const Pot& pot : pots_of(survey)) {
            owed = integers.add(owed, pot.sum(scene, moment));
            is_exact = scene.store.both(is_exact, pot.is_exact(scene, moment));
        }
        return scene.store.both(is_exact, integers.at_most(owed, moment.balance));
    };
}

/// Fees, a pot or the highest bid are paid out too, so induction needs them covered as well.
std::vector<Claim> hints_for(Survey& survey, const std::vector<contract::Family>& ledgers) {
    std::vector<const Variable*> reserves;
    for (const Variable& scalar : variables_of(survey)) {
        if (!scalar.is_number() || !scalar.keys.empty() || !scalar.place) continue;
        const auto pays_it = [&](const Run* run) {
            return std::ranges::any_of(ether_sent(survey, *run), [&](Term amount) {
                return survey.contains(amount, scalar.value);
            });
        };
        const auto pays_from_it = [&](const Change& change) {
            return !ether_sent(survey, *change.run).empty() &&
                   survey.contains(change.after, change.before);
        };
        const auto credits_it = [&](const Variable& ledger) {
            return std::ranges::any_of(changes_of(survey, ledger), [&](const Change& change) {
                return survey.store.op(change.after) == Op::Add &&
                       std::ranges::contains(survey.store.operands(change.after), scalar.value);
            });
        };
        if (reserves.size() < most_reserves &&
            (std::ranges::any_of(ledgers_of(survey), credits_it) ||
             std::ranges::any_of(survey.actions(), pays_it) ||
             std::ranges::any_of(changes_of(survey, scalar), pays_from_it))) {
            reserves.push_back(&scalar);
        }
    }
    std::vector<Claim> hints = sum_hints(survey);
    const bool has_pots = !pots_of(survey).empty();
    if (has_pots)
        hints.push_back(
            hint("the ether covers what is open too", covers(survey, ledgers, {}, true)));
    for (unsigned subset = 1; subset < 1U << reserves.size(); ++subset) {
        std::vector<Term> besides;
        std::vector<std::string> names;
        for (size_t i = 0; i < reserves.size(); ++i) {
            if ((subset >> i & 1U) == 0) continue;
            besides.push_back(reserves[i]->value);
            names.push_back(reserves[i]->name);
        }
        const std::string text = "the ether covers " + in_prose(names) + " too";
        hints.push_back(hint(text, covers(survey, ledgers, besides)));
        if (has_pots)
            hints.push_back(
                hint(text + ", and what is open", covers(survey, ledgers, besides, true)));
        for (const Variable& flag : variables_of(survey)) {
            if (besides.size() != 1 || !flag.keys.empty() ||
                (flag.type != "bool" && !flag.type.starts_with("enum ")))
                continue;
            std::set<Term> ends;
            for (const Change& change : changes_of(survey, flag)) {
                if (change.after.is_constant())
                    ends.insert(survey.store.eq(flag.value, change.after));
            }
            for (const Term is_paid : ends) {
                const Term unpaid = survey.store.ite(is_paid, term::zero, besides.front());
                hints.push_back(
                    hint(text + ", until " + flag.name, covers(survey, ledgers, {unpaid})));
            }
        }
    }
    return hints;
}

Reading read(Survey& survey) {
    std::vector<Variable> ledgers;
    if (auto bound = bound_variable(survey, "ledger", 1)) {
        if (!bound->place)
            return coverage_only(bound->name + " is computed, so it has no stored sum");
        ledgers.push_back(*std::move(bound));
    } else {
        std::string doubt;
        for (const Variable& ledger : ledgers_of(survey)) {
            const Evidence evidence = weigh(survey, ledger);
            if (!evidence.is_paid_from) continue;
            if (evidence.doubt.empty()) {
                ledgers.push_back(ledger);
            } else if (evidence.counts_wei || doubt.empty()) {
                doubt = ledger.name + " " + evidence.doubt + ", so its sum is not what is owed";
                if (evidence.counts_wei) return coverage_only(doubt);
            }
        }
        if (ledgers.empty() && !doubt.empty()) return coverage_only(doubt);
    }
    if (ledgers.empty()) ledgers = uncleared_deposits(survey);
    if (ledgers.empty()) return not_found(survey, "it pays no ether from a ledger");

    Reading reading;
    std::vector<contract::Family> families;
    std::string sums;
    for (const Variable& ledger : ledgers) {
        families.push_back(*ledger.place);
        sums += (sums.empty() ? "sum(" : " + sum(") + ledger.name + ")";
        reading.bindings.push_back(ledger.as("ledger"));
    }
    reading.hints = hints_for(survey, families);
    reading.claim = {.text = "Between transactions, " + sums + " <= address(this).balance",
                     .invariant = covers(survey, families, {}),
                     .is_between_transactions = true};
    return reading;
}

}  // namespace

Property solvency() {
    return {"solvency",
            {"ledger"},
            {"critical",
             "Credit no more than the ether that arrives, debit before paying, and let nothing "
             "else pay out what the ledger owes."},
            read};
}

}  // namespace assay::check::properties
