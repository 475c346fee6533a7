#include "check/contract/hunt.hpp"

#include <algorithm>
#include <ranges>

#include "check/contract/tidy.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using solve::Status;

constexpr auto query_budget = 1500ms;
constexpr auto goal_budget = 200ms;
/// How many histories of one shape the EVM may turn down.
constexpr unsigned most_tries = 6;
constexpr size_t most_hosts = 8;
constexpr size_t enough_goals = 3;
constexpr ptrdiff_t few_turns = 8;
/// Histories with more than one place for re-entry are large.
constexpr unsigned deepest_with_much_nested = 2;

/// Each call of a batch may let in a batch, and such a history takes gigabytes to write down.
constexpr size_t most_events = 20'000;

size_t events_in(std::span<const Plan> plans);

size_t events_in(const Option& option) {
    size_t count = option.run->events.size();
    for (const auto& [index, inner] : option.during) count += events_in(inner);
    return count;
}

size_t events_in(std::span<const Plan> plans) {
    size_t count = 0;
    for (const Plan& plan : plans) {
        for (const Option& option : plan.options) count += events_in(option);
    }
    return count;
}

bool is_open(const Event& event) {
    const bool writes_transient = event.reach == Reach::stipend &&
                                  event.after.transient.beneath != event.before.transient.beneath;
    return lets_in(event) && event.succeeds && (event.reach == Reach::open || writes_transient);
}

}  // namespace

Hunt::Hunt(Runs& runs, Entrances& entrances, Held& held, std::span<Held* const> assumptions,
           Confirm confirm)
    : runs_(runs),
      subject_(runs.subject),
      entrances_(entrances),
      held_(held),
      assumptions_(assumptions),
      confirm_(std::move(confirm)) {
    for (const Door& door : runs.doors()) {
        const bool is_inexact = std::ranges::contains(runs.explored.inexact, door);
        // A call by the contract is reached through a door that can make any call.
        const auto fails_at_door = [&](const Held::Failure& failure) {
            return failure.run->door == door || (failure.run->is_own_call && is_inexact);
        };
        if (door.is_view() && std::ranges::none_of(held.failures, fails_at_door)) continue;
        const size_t earlier_goals = goals_.size();
        for (const Run* run : runs.exact(door)) {
            // The time is up, so no history will be looked for.
            if (subject_.limits.reached()) return;
            // Runs come shortest first, and a long one costs as much as all its turns.
            const bool has_enough = goals_.size() - earlier_goals >= enough_goals;
            if (has_enough && subject_.options.monitor != nullptr &&
                std::ranges::count(run->events, Event::Kind::instruction, &Event::kind) > few_turns)
                continue;
            const auto failure = std::ranges::find_if(held.failures, [&](const Held::Failure& one) {
                return is_inexact ? fails_at_door(one) : one.run == run;
            });
            if (failure != held.failures.end()) add_goals(*run, failure->is_nested);
            if (!run->succeeds() || run->is_malformed) continue;
            if (deploys(*run)) {
                deployment_.options.push_back(option_for(*run));
            } else if (!waits(*run) || run->end.transient.beneath) {
                moves_.push_back(run);
            }
        }
    }
}

Option Hunt::option_for(const Run& run, std::vector<Term> conditions) {
    for (Held* assumption : assumptions_) {
        if (assumption->claim.invariant) {
            conditions.push_back(assumption->fact(runs_, run, deploys(run) ? run.end : run.entry));
        }
        for (const Statement::Grant& grant : assumption->statement(runs_, run).grants) {
            conditions.push_back(grant.holds);
        }
    }
    // The path shows where quantifiers are to be instantiated.
    conditions.append_range(run.path.conditions);
    return {&run, runs_.scene(run).complete(std::move(conditions))};
}

void Hunt::add_goals(const Run& run, bool is_nested) {
    term::Store& store = subject_.store;
    const auto add = [&](Term fails, std::optional<size_t> entered_call) {
        if (fails == term::zero) return;
        Option option = option_for(run, {fails});
        if (subject_.ask(option.conditions, goal_budget, run.path.witness).status == Status::Unsat)
            return;
        goals_.push_back({std::move(option), is_nested, entered_call});
    };
    Term fails = term::zero;
    for (const Statement::Check& check : held_.statement(runs_, run).checks) {
        Term this_fails = store.is_zero(check.holds);
        for (const auto& premise : check.given) this_fails = store.both(this_fails, premise.holds);
        fails = store.either(fails, this_fails);
    }
    const Claim& claim = held_.claim;
    if (claim.invariant && run.succeeds()) {
        fails = store.either(fails, store.is_zero(held_.fact(runs_, run, run.end)));
    }
    add(fails, std::nullopt);
    if (!claim.invariant || claim.is_between_transactions) return;
    for (size_t i = 0; i < run.events.size(); ++i) {
        if (is_open(run.events[i]))
            add(store.is_zero(held_.fact(runs_, run, run.events[i].before)), i);
    }
}

Plan Hunt::plan_for(const Needs& needs, const std::function<bool(const Run&)>& is_allowed) {
    Plan plan;
    for (const Run* run : moves_) {
        if (subject_.limits.reached()) break;
        if (needs.is_served_by(*run) && is_allowed(*run)) plan.options.push_back(option_for(*run));
    }
    return plan;
}

void Hunt::add_needs(const Plan& plan, Needs& needs) {
    for (const Option& option : plan.options) {
        needs.add(*option.run);
        for (const auto& [index, plans] : option.during) {
            for (const Plan& inner : plans) add_needs(inner, needs);
        }
    }
}

/// Says whether anything can happen during any of its calls.
bool Hunt::open_calls(Option& option, Needs& needs, std::optional<size_t> entered_call) {
    const Run& run = *option.run;
    for (size_t i = 0; i < run.events.size(); ++i) {
        if (!is_open(run.events[i]) || (entered_call && i != *entered_call)) continue;
        const auto is_admitted = [&](const Run& inner) {
            return entrances_.may_admit(run.events[i], inner);
        };
        Plan plan;
        if (entered_call) {
            for (const Run* inner : moves_) {
                if (subject_.limits.reached()) break;
                if (waits(*inner) || inner->door.is_view() || !is_admitted(*inner)) continue;
                plan.options.push_back(option_for(*inner));
            }
        } else {
            plan = plan_for(needs, is_admitted);
            plan.may_be_skipped = true;
        }
        if (!plan.options.empty()) option.during[i] = {std::move(plan)};
    }
    return !option.during.empty();
}

/// The same for each option, until the plan is too large to be tried.
bool Hunt::open_calls(Plan& plan, Needs& needs) {
    bool is_any_open = false;
    size_t events = 0;
    for (Option& option : plan.options) {
        is_any_open |= open_calls(option, needs, std::nullopt);
        events += events_in(option);
        if (is_any_open && events > most_events) break;
    }
    return is_any_open;
}

/// Lets the call that enters be entered in turn, and another follow it.
void Hunt::open_further(Option& option, Needs& needs) {
    for (auto& [index, plans] : option.during) {
        add_needs(plans[0], needs);
        const Event& call = option.run->events[index];
        Plan plan =
            plan_for(needs, [&](const Run& inner) { return entrances_.may_admit(call, inner); });
        plan.may_be_skipped = true;
        plans = {plan, plan};
        open_calls(plans[0], needs);
    }
}

void Hunt::add_hosts(const Goal& goal, std::vector<Finale>& finales) {
    std::set<size_t> places;
    for (const Run* host : moves_) {
        for (size_t i = 0; i < host->events.size() && places.size() < most_hosts; ++i) {
            const Event& call = host->events[i];
            if (!lets_in(call) || call.reach == Reach::total || !call.succeeds) continue;
            if (!entrances_.may_admit(call, *goal.option.run)) continue;
            const project::Function* function = host->door.function;
            if (!places.insert((call.pc << 32U) + (function ? function->selector : 0)).second)
                continue;
            Option option = option_for(*host);
            option.during[i] = {Plan{{goal.option}}};
            Finale finale{{{std::move(option)}}, Needs(runs_)};
            finale.needs.add(*goal.option.run, goal.option.conditions);
            finale.needs.add(*host);
            finales.push_back(std::move(finale));
        }
    }
}

std::vector<Hunt::Finale> Hunt::finales(Nesting nesting) {
    std::vector<Finale> all;
    std::vector<Finale> hosted;
    for (const Goal& goal : goals_) {
        if (subject_.limits.reached()) return {};
        Option option = goal.option;
        const Run& run = *option.run;
        auto same_door = std::ranges::find(
            all, run.door, [](const Finale& finale) { return finale.plan.options[0].run->door; });
        if (same_door != all.end() && same_door->events > most_events) continue;
        Needs needs(runs_);
        needs.add(run, option.conditions);
        if (nesting == Nesting::in_last) {
            if (goal.is_nested && !goal.entered_call) add_hosts(goal, hosted);
            if (!open_calls(option, needs, goal.entered_call)) continue;
        } else if (goal.entered_call) {
            continue;
        } else if (nesting == Nesting::thrice_in_last) {
            if (!open_calls(option, needs, std::nullopt)) continue;
            open_further(option, needs);
        }
        if (same_door == all.end()) same_door = all.insert(same_door, {{}, Needs(runs_)});
        same_door->needs.add(run, option.conditions);
        for (const auto& [index, plans] : option.during) add_needs(plans[0], same_door->needs);
        same_door->events += events_in(option);
        same_door->plan.options.push_back(std::move(option));
    }
    all.append_range(hosted | std::views::as_rvalue);
    return all;
}

std::optional<Counterexample> Hunt::from_deployment(unsigned depth) {
    for (const Nesting nesting :
         {Nesting::none, Nesting::in_last, Nesting::in_all, Nesting::thrice_in_last}) {
        if (nesting > Nesting::in_last && depth > deepest_with_much_nested) break;
        for (Finale& finale : finales(nesting)) {
            if (subject_.limits.reached()) return std::nullopt;
            const bool is_deployment = deploys(*finale.plan.options[0].run);
            if (is_deployment && depth > 0) continue;
            std::vector<Plan> plans{std::move(finale.plan)};
            bool is_new = nesting != Nesting::in_all;
            while (plans.size() <= depth && !plans.back().options.empty()) {
                Plan& plan =
                    plans.emplace_back(plan_for(finale.needs, [](const Run&) { return true; }));
                add_needs(plan, finale.needs);
                if (nesting != Nesting::in_all) continue;
                is_new |= open_calls(plan, finale.needs);
                add_needs(plan, finale.needs);
            }
            if (!is_new || plans.back().options.empty()) continue;
            if (!is_deployment) plans.push_back(deployment_);
            std::ranges::reverse(plans);
            if (auto found = solve(std::move(plans), false)) return found;
        }
    }
    return std::nullopt;
}

std::optional<Counterexample> Hunt::from_any_state(
    const std::function<std::vector<Term>(const Run&)>& given) {
    for (const Nesting nesting : {Nesting::none, Nesting::in_last}) {
        for (Finale& finale : finales(nesting)) {
            if (deploys(*finale.plan.options[0].run)) continue;
            for (Option& option : finale.plan.options) {
                if (subject_.limits.reached()) return std::nullopt;
                std::vector<Term> conditions = given(*option.run);
                conditions.append_range(option.conditions);
                option.conditions = runs_.scene(*option.run).complete(std::move(conditions));
            }
            if (auto found = solve({deployment_, std::move(finale.plan)}, true)) return found;
        }
    }
    return std::nullopt;
}

std::optional<Counterexample> Hunt::solve(std::vector<Plan> plans, bool from_any_state) {
    if (events_in(plans) > most_events) {
        was_undecided = true;
        return std::nullopt;
    }
    Composer composer(runs_);
    for (const Plan& plan : plans) {
        if (from_any_state && &plan == &plans.back()) composer.assume_any_state();
        composer.append(plan);
    }
    std::vector<Term> conditions = composer.conditions();
    for (unsigned tries = 0; tries < most_tries; ++tries) {
        if (subject_.limits.reached()) {
            was_undecided = true;
            break;
        }
        const solve::Answer answer = subject_.ask(conditions, query_budget);
        if (answer.status == Status::Unsat) break;
        if (answer.status == Status::Unknown) return split(plans, from_any_state);
        const Term choices = composer.same_choices(*answer.model);
        std::vector<Term> chosen = conditions;
        chosen.push_back(choices);
        if (const auto model =
                tidy(subject_, std::move(chosen), composer.preferences(), answer.model)) {
            if (auto found = confirm_(composer.scenario(*model))) return found;
        }
        was_unconfirmed = true;
        conditions.push_back(subject_.store.is_zero(choices));
    }
    return std::nullopt;
}

/// By the doors of the last step that has several, and failing that by runs.
std::optional<Counterexample> Hunt::split(const std::vector<Plan>& plans, bool from_any_state) {
    for (const bool is_by_run : {false, true}) {
        for (size_t step = plans.size(); step-- > 0;) {
            std::vector<Plan> parts;
            for (const Option& option : plans[step].options) {
                if (parts.empty() || is_by_run ||
                    parts.back().options[0].run->door != option.run->door) {
                    parts.emplace_back();
                }
                parts.back().options.push_back(option);
            }
            if (parts.size() < 2) continue;
            for (Plan& part : parts) {
                was_undecided |= subject_.limits.reached();
                if (subject_.limits.reached()) break;
                std::vector<Plan> narrower = plans;
                narrower[step] = std::move(part);
                if (auto found = solve(std::move(narrower), from_any_state)) return found;
            }
            return std::nullopt;
        }
    }
    was_undecided = true;
    return std::nullopt;
}

}  // namespace assay::check::contract
