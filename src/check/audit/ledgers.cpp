#include "check/audit/ledgers.hpp"

#include <algorithm>

namespace assay::check::properties {
namespace {

struct Ledgers {
    std::vector<Variable> all;
};

struct Balances {
    std::vector<Variable> all;
};

bool is_by_account(const Variable& variable) { return variable.has_keys({"address"}); }

/// Counts that rise and fall, and are nobody's assets.
bool is_bookkeeping(const Variable& variable) {
    return mentions(variable.last_name(),
                    {"nonce", "allowance", "approv*", "debt", "borrow*", "loan", "quota", "limit",
                     "vote", "weight", "power", "time*", "index", "last*", "snapshot*", "saved"});
}

Ledgers find_ledgers(Survey& survey) {
    Ledgers ledgers;
    const std::optional<Variable> token = getter(survey, "balanceOf(address)");
    if (token && token->place) ledgers.all.push_back(*token);
    for (const Variable& variable : variables_of(survey)) {
        if (!variable.is_number() || variable.keys.empty()) continue;
        if (token && token->value == variable.value) continue;
        const auto counts = [&](const Change& change) {
            return change.after == term::zero || survey.contains(change.after, change.before);
        };
        if (std::ranges::any_of(changes_of(survey, variable), counts)) {
            ledgers.all.push_back(variable);
        }
    }
    return ledgers;
}

bool passes_between_accounts(Survey& survey, const Variable& ledger) {
    const std::vector<Change> changes = changes_of(survey, ledger);
    for (const Change& debit : changes) {
        for (const Change& credit : changes) {
            if (debit.run != credit.run || debit.keys == credit.keys) continue;
            if (can_fall(survey, debit) && can_rise(survey, credit)) return true;
        }
    }
    return false;
}

Balances find_balances(Survey& survey) {
    if (auto bound = bound_variable(survey, "balances", 1)) return {{*std::move(bound)}};
    for (const char* signature : {"balanceOf(address)", "balanceOf(address,uint256)"}) {
        if (auto token = getter(survey, signature)) return {{*std::move(token)}};
    }
    Balances balances;
    for (const Variable& ledger : ledgers_of(survey)) {
        if (!is_by_account(ledger) || is_bookkeeping(ledger)) continue;
        if (mentions(ledger.last_name(), {"balance", "bal", "share", "credit", "holding"}) ||
            passes_between_accounts(survey, ledger)) {
            balances.all.push_back(ledger);
        }
    }
    return balances;
}

/// The doors in which a scalar changes along with the balances.
std::vector<Door> moves_with(Survey& survey, const Variable& scalar, const Variable& balances) {
    std::vector<Door> doors;
    const std::vector<Change> moves = changes_of(survey, balances);
    for (const Change& change : changes_of(survey, scalar)) {
        const Term step = survey.store.sub(change.after, change.before);
        const auto is_in_step = [&](const Change& move) {
            if (move.run != change.run) return false;
            const Term other = survey.store.sub(move.after, move.before);
            return survey.is_certain(*move.run, survey.store.eq(step, other));
        };
        if (!std::ranges::contains(doors, change.run->door) &&
            std::ranges::any_of(moves, is_in_step)) {
            doors.push_back(change.run->door);
        }
    }
    return doors;
}

/// Whether the name is such as `totalShares` beside `sharesOf`.
bool names_total_of(const Variable& scalar, const Variable& balances) {
    std::vector<std::string> words = words_in(scalar.name);
    const auto is_filler = [](const std::string& word) {
        return word.size() == 1 || mentions(word, {"total", "sum", "all", "of", "user"});
    };
    if (!mentions(scalar.name, {"total", "sum"})) return false;
    std::erase_if(words, is_filler);
    if (words.size() != 1) return words.empty();
    if (words.front().ends_with('s')) words.front().pop_back();
    return mentions(balances.name, {words.front()});
}

/// Whether some run adds to the part having looked at the whole, under the same key.
bool is_bounded_by(Survey& survey, const Variable& part, const Variable& whole) {
    return std::ranges::any_of(changes_of(survey, part), [&](const Change& change) {
        const Run& run = *change.run;
        return std::ranges::contains(keys_used(survey, whole, run, Event::Kind::read),
                                     change.keys) &&
               changes_in(survey, whole, run).empty() && can_rise(survey, change);
    });
}

/// The stored numbers that a balance is the sum of, such as what is free and what is locked.
std::vector<contract::Family> parts_of(Survey& survey, const Variable& balances) {
    if (balances.place) return {*balances.place};
    std::vector<contract::Family> parts;
    for (std::vector<Term> open{balances.value}; !open.empty();) {
        const Term part = open.back();
        open.pop_back();
        const auto stored = std::ranges::find(variables_of(survey), part, &Variable::value);
        if (stored != variables_of(survey).end() && is_by_account(*stored) && stored->is_number()) {
            parts.push_back(*stored->place);
        } else if (survey.store.op(part) == term::Op::Add) {
            open.append_range(survey.store.operands(part));
        } else {
            return {};
        }
    }
    return parts;
}

contract::StateFact each_at_most(Survey& survey, const Variable& part, const Variable& whole) {
    return [&survey, part, whole](Scene& scene, const Snapshot& moment) {
        const unsigned bits = bits_of_key(part.keys.front().type);
        return scene.forall("key", bits, [&survey, &scene, part, whole, moment](Term key) {
            contract::Arithmetic& integers = scene.integers();
            const Term less = stored_entry(survey, scene, moment, part, key);
            const Term more = stored_entry(survey, scene, moment, whole, key);
            if (!moment.starts_segment) return scene.store.le(less, more);
            // If no difference is negative, none exceeds their sum. So this says the same, and
            // gives more to a run that starts here.
            const Wide all =
                integers.subtract(scene.sum(moment, *whole.place), scene.sum(moment, *part.place));
            return scene.store.both(scene.store.le(less, more),
                                    integers.at_most(scene.store.sub(more, less), all));
        });
    };
}

}  // namespace

const std::vector<Variable>& ledgers_of(Survey& survey) { return survey.once(find_ledgers).all; }

const std::vector<Variable>& balances_of(Survey& survey) { return survey.once(find_balances).all; }

std::optional<Total> total_of(Survey& survey, const Variable& balances) {
    if (auto bound = bound_variable(survey, "total_supply", 0)) return Total{*std::move(bound)};
    const bool is_alone = balances_of(survey).size() == 1;
    if (auto total = getter(survey, "uint", {"totalsupply"}); total && is_alone) {
        return Total{*std::move(total)};
    }
    std::vector<Total> in_step;
    for (const Variable& scalar : variables_of(survey)) {
        if (!scalar.is_number() || !scalar.keys.empty()) continue;
        const bool is_supply =
            is_called(scalar.name, {"supply", "totalsupply", "circulatingsupply", "currentsupply"});
        if ((is_supply && is_alone) || names_total_of(scalar, balances)) return Total{scalar};
        const size_t doors = moves_with(survey, scalar, balances).size();
        // A total of all that was ever issued moves with the balances too, but only one way.
        const bool is_named = mentions(scalar.name, {"supply", "circulat*", "outstanding"}) ||
                              (doors > 1 && mentions(scalar.name, {"total", "issued"}));
        if (doors > 0) in_step.push_back({scalar, !is_named});
    }
    if (in_step.empty()) return std::nullopt;
    Total best = *std::ranges::min_element(in_step, {}, &Total::is_guess);
    best.is_guess |= std::ranges::count(in_step, false, &Total::is_guess) > 1 ||
                     !passes_between_accounts(survey, balances);
    return best;
}

std::optional<Total> pooled_total_of(Survey& survey, const Variable& ledger) {
    if (!is_by_account(ledger) || is_bookkeeping(ledger)) return std::nullopt;
    for (const Variable& scalar : variables_of(survey)) {
        if (!scalar.is_number() || !scalar.keys.empty() ||
            !mentions(scalar.name, {"total", "supply"}))
            continue;
        const std::vector<Door> doors = moves_with(survey, scalar, ledger);
        const auto falls = [&](const Change& change) { return can_fall(survey, change); };
        if (doors.empty() || std::ranges::none_of(changes_of(survey, scalar), falls)) continue;
        const auto counts_too = [&](const Variable& other) {
            return other.name != ledger.name && !moves_with(survey, scalar, other).empty();
        };
        if (std::ranges::any_of(ledgers_of(survey), counts_too) && !names_total_of(scalar, ledger))
            continue;
        return Total{scalar, doors.size() < 2 && !names_total_of(scalar, ledger)};
    }
    return std::nullopt;
}

std::optional<size_t> key_of_granter(Survey& survey, const Variable& grants) {
    const std::vector<Change> changes = changes_of(survey, grants);
    for (size_t i = 0; i < grants.keys.size(); ++i) {
        const auto gives = [&](const Change& change) {
            return change.keys[i] == change.run->sender && can_rise(survey, change);
        };
        if (std::ranges::any_of(changes, gives)) return i;
    }
    return std::nullopt;
}

std::optional<Variable> allowances_of(Survey& survey) {
    if (auto bound = bound_variable(survey, "allowances", 2)) return bound;
    if (auto standard = getter(survey, "allowance(address,address)")) return standard;
    std::vector<Variable> found;
    for (Variable variable : variables_of(survey)) {
        if (!variable.is_number() || !variable.has_keys({"address", "address"}) ||
            mentions(variable.last_name(),
                     {"expir*", "deadline", "until", "time*", "nonce", "start", "end", "period",
                      "interval", "last*", "next", "at"}))
            continue;
        const std::optional<size_t> owner = key_of_granter(survey, variable);
        if (owner == 1) std::ranges::reverse(variable.keys);
        if (mentions(variable.last_name(), {"allow*", "approv*"})) return variable;
        if (owner) found.push_back(std::move(variable));
    }
    const auto is_spent = [&](const Variable& one) {
        return std::ranges::any_of(changes_of(survey, one), [](const Change& change) {
            return change.keys.back() == change.run->sender &&
                   change.keys.front() != change.run->sender;
        });
    };
    if (found.size() > 1) std::erase_if(found, std::not_fn(is_spent));
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

Term any_balance(Survey& survey, const Variable& balances) {
    std::vector<Term> keys{survey.any_account()};
    if (balances.keys.size() > 1) keys.push_back(survey.for_any_arguments(survey.argument(0)));
    return entry_of(survey, balances, keys);
}

std::optional<Claim> sum_is_total(Survey& survey, const Variable& balances, const Variable& total) {
    const std::vector<contract::Family> parts = parts_of(survey, balances);
    if (parts.empty() || balances.keys.size() != 1) return std::nullopt;
    const auto holds = [&survey, parts, total = total.value](Scene& scene, const Snapshot& moment) {
        Wide sum = scene.sum(moment, parts.front());
        for (const contract::Family& part : std::span(parts).subspan(1))
            sum = scene.integers().add(sum, scene.sum(moment, part));
        return scene.integers().equal(sum, survey.at(scene, moment, total));
    };
    return Claim{.text = "sum(" + balances.name + ") == " + total.name,
                 .invariant = holds,
                 .is_between_transactions = true};
}

std::optional<Claim> sum_for_any_id(Survey& survey, const Variable& balances) {
    std::optional<Variable> total = getter(survey, "totalSupply(uint256)");
    if (!total || !balances.place || balances.keys.size() != 2) return std::nullopt;
    const Term id = survey.for_any_arguments(survey.argument(0));
    total->value = entry_of(survey, *total, {id});
    Variable of_id = balances;
    of_id.place->pattern =
        survey.with(balances.place->pattern, {{balances.keys.back().placeholder, id}});
    of_id.keys.pop_back();
    std::optional<Claim> claim = sum_is_total(survey, of_id, *total);
    if (claim) claim->text += " for each id";
    return claim;
}

std::vector<Claim> sum_hints(Survey& survey) {
    std::vector<Claim> hints;
    for (const Variable& balances : balances_of(survey)) {
        const std::optional<Total> total = total_of(survey, balances);
        if (const auto claim =
                total ? sum_is_total(survey, balances, total->variable) : std::nullopt) {
            hints.push_back(hint(claim->text, claim->invariant));
        }
        if (const auto claim = sum_for_any_id(survey, balances))
            hints.push_back(hint(claim->text, claim->invariant));
    }
    return hints;
}

std::vector<Claim> difference_hints(Survey& survey) {
    std::vector<Claim> hints;
    std::vector<Variable> fields;
    for (const Variable& variable : variables_of(survey)) {
        if (variable.is_number() && variable.keys.size() == 1 && !variable.is_in_array())
            fields.push_back(variable);
    }
    for (const Variable& part : ledgers_of(survey)) {
        for (const Variable& whole : fields) {
            if (!part.has_keys({whole.keys.front().type}) || part.value == whole.value ||
                !is_bounded_by(survey, part, whole))
                continue;
            hints.push_back(
                hint(part.name + " <= " + whole.name, each_at_most(survey, part, whole)));
        }
    }
    return hints;
}

bool can_rise(Survey& survey, const Change& change) {
    return survey.is_possible(*change.run, survey.store.lt(change.before, change.after));
}

bool can_fall(Survey& survey, const Change& change) {
    // An unchecked addition can wrap, for all that one run shows.
    if (survey.store.op(change.after) == term::Op::Add &&
        std::ranges::contains(survey.store.operands(change.after), change.before) &&
        !survey.store.operand(change.after, 1).is_constant()) {
        return false;
    }
    return survey.is_possible(*change.run, survey.store.lt(change.after, change.before));
}

}  // namespace assay::check::properties
