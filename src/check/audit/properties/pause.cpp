// While paused, no balance moves.
#include <algorithm>

#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"

namespace assay::check::properties {
namespace {

constexpr Words halting = {"pause*",   "halt*",    "frozen",        "freeze*",
                           "stop*",    "suspend*", "emergency",     "shutdown",
                           "disabled", "lockdown", "circuitbreaker"};
constexpr Words running = {"enabled", "active",   "live",        "running",
                           "open",    "unpaused", "transferable"};

struct Switch {
    std::string name;
    /// A formula.
    Term is_paused;
    bool is_guess = false;
};

/// The one that is likeliest to stop transfers.
Switch choose(std::vector<Switch> found) {
    for (const Words preferred : {Words{"transfer"}, Words{"pause*"}}) {
        const auto is_preferred = [&](const Switch& one) { return mentions(one.name, preferred); };
        if (std::ranges::count_if(found, is_preferred) != 1) continue;
        found = {*std::ranges::find_if(found, is_preferred)};
    }
    Switch& chosen = found.front();
    chosen.is_guess |=
        found.size() > 1 || mentions(chosen.name, {"mint*", "deposit*", "sale", "borrow*"});
    return chosen;
}

/// The value of an enum's member such as `Paused`.
std::optional<Switch> paused_phase(Survey& survey, const Variable& phase) {
    std::optional<Switch> found;
    for (const Variable& member : members_of(survey, phase)) {
        if (mentions(member.name, {"pause*"}) || (!found && mentions(member.name, halting)))
            found = {phase.name + " is " + member.name, survey.store.eq(phase.value, member.value)};
        if (mentions(member.name, {"pause*"})) break;
    }
    return found;
}

/// That the variable is as the change leaves it: a constant, some bits, or the time of the change.
std::optional<Term> is_as_left(Survey& survey, const Variable& variable, const Change& change) {
    term::Store& store = survey.store;
    const Term after = change.after;
    if (after.is_constant()) {
        return variable.type == "bool" && after != term::zero ? store.truth(variable.value)
                                                              : store.eq(variable.value, after);
    }
    if (!variable.is_number()) return std::nullopt;
    if (survey.has_time(after) && survey.reads_in(after).empty()) {
        const bool is_now =
            store.op(after) == term::Op::Variable || store.op(after) == term::Op::Slice;
        return is_now && mentions(variable.name, halting)
                   ? std::optional(store.truth(variable.value))
                   : std::nullopt;
    }
    const Term bits = store.constant(store.facts(after).must);
    if (bits == term::zero) return std::nullopt;
    return store.eq(store.bit_and(variable.value, bits), bits);
}

/// What each function such as `pause()` makes of the variable.
std::vector<Switch> as_left_by_pausing(Survey& survey, const Variable& variable) {
    std::vector<Switch> found;
    for (const Change& change : changes_of(survey, variable)) {
        const std::string door = name_of(change.run->door);
        if (!mentions(door, halting) ||
            mentions(door, {"un*", "resume", "lift", "end", "clear", "withdraw*"}))
            continue;
        // A lock is set and reset within the call.
        if (changes_in(survey, variable, *change.run).size() > 1) continue;
        const std::optional<Term> is_it = is_as_left(survey, variable, change);
        if (is_it && !std::ranges::contains(found, *is_it, &Switch::is_paused) &&
            (found.empty() || variable.is_number()))
            found.push_back({variable.name + " is as " + door + " leaves it", *is_it});
    }
    return found;
}

std::optional<Switch> as_switch(Survey& survey, const Variable& variable) {
    term::Store& store = survey.store;
    const std::string name = variable.last_name();
    if (variable.type.starts_with("enum ")) return paused_phase(survey, variable);
    if (variable.is_number() && mentions(name, halting) &&
        mentions(name, {"until", "end", "expir*"})) {
        const Term now = survey.session.start().timestamp;
        return Switch{"block.timestamp < " + variable.name, store.lt(now, variable.value)};
    }
    if (std::vector<Switch> left = as_left_by_pausing(survey, variable); !left.empty())
        return choose(std::move(left));
    if (variable.type != "bool") return std::nullopt;
    if (mentions(name, halting) && !mentions(name, {"not"})) {
        return Switch{variable.name, store.truth(variable.value)};
    }
    // Any other flag must be one that a function sets as its caller likes.
    const auto is_chosen = [](const Change& change) { return !change.after.is_constant(); };
    if (std::ranges::none_of(changes_of(survey, variable), is_chosen)) return std::nullopt;
    const bool is_about_all = words_in(name).size() == 1 || mentions(name, {"transfer", "is"});
    if (mentions(name, {"locked"})) {
        return Switch{variable.name, store.truth(variable.value), !is_about_all};
    }
    if (!mentions(name, running) || !is_about_all) return std::nullopt;
    return Switch{"!" + variable.name, store.is_zero(variable.value)};
}

/// Whether it is a number that only goes along with a flag, such as the time of the last pause.
bool is_only_noted(Survey& survey, const Variable& variable, const Switch& candidate) {
    if (!variable.is_number() || survey.has_time(candidate.is_paused)) return false;
    const std::vector<Change> changes = changes_of(survey, variable);
    const auto has_flag_too = [&](const Change& change) {
        return std::ranges::any_of(variables_of(survey), [&](const Variable& flag) {
            return !flag.is_number() && flag.keys.empty() &&
                   !changes_in(survey, flag, *change.run).empty();
        });
    };
    return std::ranges::all_of(changes, has_flag_too);
}

std::optional<Switch> find_switch(Survey& survey) {
    std::optional<Variable> flag = bound_variable(survey, "paused", 0);
    if (!flag) flag = getter(survey, "bool", {"paused", "ispaused"});
    if (flag) return Switch{flag->name, survey.store.truth(flag->value)};
    std::vector<Switch> found;
    std::vector<Switch> notes;
    for (const Variable& variable : variables_of(survey)) {
        if (!variable.keys.empty() || !variable.place) continue;
        if (auto candidate = as_switch(survey, variable))
            (is_only_noted(survey, variable, *candidate) ? notes : found)
                .push_back(*std::move(candidate));
    }
    if (found.empty()) found = std::move(notes);
    return found.empty() ? std::nullopt : std::optional(choose(std::move(found)));
}

/// Whether accounts move their balances into the ledger, as they do to stake.
bool is_filled_from_balances(Survey& survey, const Variable& ledger) {
    term::Store& store = survey.store;
    return std::ranges::any_of(changes_of(survey, ledger), [&](const Change& credit) {
        const auto is_its_debit = [&](const Change& debit) {
            return debit.keys == credit.keys && store.op(debit.after) == term::Op::Sub &&
                   credit.after == store.add(credit.before, store.operand(debit.after, 1));
        };
        return std::ranges::any_of(balances_of(survey), [&](const Variable& balances) {
            return std::ranges::any_of(changes_in(survey, balances, *credit.run), is_its_debit);
        });
    });
}

std::vector<Variable> guarded_ledgers(Survey& survey) {
    std::vector<Variable> ledgers = balances_of(survey);
    const bool has_balances = !ledgers.empty();
    for (const Variable& ledger : ledgers_of(survey)) {
        if (has_balances && (std::ranges::contains(ledgers, ledger.name, &Variable::name) ||
                             !is_filled_from_balances(survey, ledger)))
            continue;
        const auto falls = [&](const Change& change) { return can_fall(survey, change); };
        if (ledger.has_keys({"address"}) &&
            std::ranges::any_of(changes_of(survey, ledger), falls)) {
            ledgers.push_back(ledger);
        }
    }
    return ledgers;
}

/// A stretch may pause or resume, so each of its writes counts by the flag at that moment.
Term moves_while_paused(Survey& survey, Scene& scene, const Segment& stretch, Term is_paused,
                        Term balance) {
    term::Store& store = scene.store;
    const auto paused_at = [&](const Snapshot& moment) {
        return survey.at(scene, moment, is_paused);
    };
    const auto differs = [&](const Snapshot& from, const Snapshot& to) {
        return store.ne(survey.at(scene, from, balance), survey.at(scene, to, balance));
    };
    const Term moves = differs(*stretch.from, *stretch.to);
    if (moves == term::zero) return moves;
    Term counts = store.both(paused_at(*stretch.from), paused_at(*stretch.to));
    std::vector<const Snapshot*> moments;
    for (const Event* write : events_of(scene.run, Event::Kind::write)) {
        const size_t position = write->before.position;
        if (position >= stretch.from->position && position < stretch.to->position) {
            moments.push_back(&write->before);
        }
    }
    moments.push_back(stretch.to);
    const auto is_steady = [&](const Snapshot* moment) { return paused_at(*moment) == counts; };
    if (std::ranges::all_of(moments, is_steady)) return store.both(moves, counts);
    for (size_t i = 0; i + 1 < moments.size(); ++i) {
        counts = store.either(
            counts, store.both(paused_at(*moments[i]), differs(*moments[i], *moments[i + 1])));
    }
    return store.both(moves, counts);
}

Reading read(Survey& survey) {
    const std::optional<Switch> found = find_switch(survey);
    if (!found) return not_found(survey, "it cannot be paused");
    Reading reading{
        .is_guess = found->is_guess,
        .bindings = {{"paused", "bool", found->name}},
        .reason = "a balance can move, but the flag may not be meant to stop it; bind `paused`"};
    std::vector<Term> balances;
    std::vector<std::string> names;
    for (const Variable& ledger : guarded_ledgers(survey)) {
        balances.push_back(any_balance(survey, ledger));
        reading.bindings.push_back(ledger.as("balances"));
        names.push_back(ledger.name);
    }
    if (balances.empty()) return not_found(survey, "it keeps no balances");
    const auto judge = [&survey, balances, is_paused = found->is_paused](Scene& scene,
                                                                         Statement& statement) {
        if (!lasts(scene.run)) return;
        for (const Segment& stretch : own_stretches(scene.run)) {
            for (const Term balance : balances) {
                const Term moves = moves_while_paused(survey, scene, stretch, is_paused, balance);
                if (moves == term::zero) continue;
                statement.checks.push_back(
                    {.holds = scene.store.is_zero(moves),
                     .failure = "the balance of `account` moves while paused"});
            }
        }
        note_reached(statement);
    };
    reading.claim = {.text = "No entry of " + in_prose(names) + " changes while " + found->name,
                     .of_run = judge,
                     .concerns = is_call};
    return reading;
}

}  // namespace

Property pause() {
    return {"pause",
            {"balances", "paused"},
            {"high",
             "Check the pause in the one internal function through which every balance changes."},
            read};
}

}  // namespace assay::check::properties
