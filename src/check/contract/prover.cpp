#include "check/contract/prover.hpp"

#include <algorithm>
#include <ranges>

#include "check/contract/cases.hpp"
#include "check/contract/opaque.hpp"
#include "check/contract/scene_parts.hpp"

namespace assay::check::contract {
namespace {

using solve::Status;
using term::zero;

std::string describe_failure(const Door& door, bool is_invariant, bool is_at_call, bool is_nested) {
    const std::string when = is_nested ? ", entered during a call," : "";
    if (!is_invariant) return door.name() + when + " breaks it from some state";
    if (door.kind == Door::Kind::deployment) return "the constructor may not establish it";
    return "it is not inductive: from some state, " + door.name() + when +
           (is_at_call ? " makes a call while it is false" : " breaks it");
}

/// One that stopped before its arguments were made stands for calls with any, but reads as zeros.
bool lacks_arguments(const Run& run) {
    return run.outcome == Outcome::stopped && run.calldata.size == zero && run.events.empty();
}

}  // namespace

Prover::Prover(Runs& runs, Entrances& entrances, std::deque<Held>& pool)
    : runs_(runs),
      subject_(runs.subject),
      store_(subject_.store),
      entrances_(entrances),
      pool_(pool),
      guessed_({.role = Claim::Role::hint, .text = inferred_invariants}, subject_.options.effort) {
    find_sites();
}

void Prover::find_sites() {
    const auto add_end = [&](const Run& run, size_t entrance) {
        if (run.outcome != Outcome::success && run.outcome != Outcome::stopped) return;
        sites_.push_back({&run, entrance, entrance, run.succeeds() ? &run.end : nullptr, SIZE_MAX});
    };
    const auto add_loops = [&](const Run& run, size_t entrance) {
        for (size_t i = 0; i < run.events.size(); ++i) {
            const Event& event = run.events[i];
            if (event.kind != Event::Kind::gap || !entrances_.has(event)) continue;
            sites_.push_back({&run, entrance, entrances_.of(event), &event.before, i});
        }
    };
    for (const Run& run : runs_.all()) {
        if (!deploys(run)) continue;
        add_loops(run, Entrances::at_rest);
        add_end(run, Entrances::at_rest);
    }
    for (size_t from = 0; from < entrances_.size(); ++from) {
        const Entrance& entrance = entrances_[from];
        // Nothing changes within a static call, nor is anything believed under DELEGATECALL.
        if (entrance.reach == Reach::reads || entrance.reach == Reach::total) continue;
        for (const Run* run : entrance.admitted) {
            const size_t limit = entrance.limit_of(*run);
            add_loops(*run, from);
            if (limit == SIZE_MAX) add_end(*run, from);
            for (size_t i = 0; i < run->events.size() && i <= limit; ++i) {
                const Event& event = run->events[i];
                if (!lets_in(event) || event.reach == Reach::total) continue;
                // A callee has no more gas than its caller.
                const size_t to = entrance.reach == Reach::stipend ? from : entrances_.of(event);
                sites_.push_back({run, from, to, &event.before, i});
            }
        }
    }
    // A run that could not be followed dooms every guess, and should do so before they cost much.
    // Only the deployment comes earlier, since until then the guesses contradict each other.
    std::ranges::stable_sort(sites_, {}, [](const Site& site) {
        if (deploys(*site.run)) return 0;
        if (site.moment != nullptr) return 3;
        return site.run->stop->kind == symbolic::Stop::Kind::unknown ? 1 : 2;
    });
}

void Prover::believe(Held& held) {
    held.is_alive = true;
    held.holds_at.clear();
    for (size_t i = 0; i < entrances_.size(); ++i) {
        held.holds_at.push_back(held.is_assumed() || entrances_[i].reach != Reach::total);
    }
    held.failures.clear();
    held.doubt.clear();
    held.has_counter_model = held.was_undecided = false;
}

std::generator<Prover::Task> Prover::tasks_of(Held& held) {
    for (const Site& site : held.claim.invariant ? sites_ : std::span<const Site>{}) {
        if (subject_.limits.reached()) co_return;
        const Run& run = *site.run;
        if (!held.holds_at[site.to] && site.moment != nullptr) continue;
        const Term holds = site.moment != nullptr ? held.fact(runs_, run, *site.moment) : zero;
        if (!deploys(run) && held.holds_at[site.from] &&
            holds == held.fact(runs_, run, run.entry)) {
            continue;
        }
        co_yield {&run, site.from, {site.position, holds}, &site};
    }
    std::vector<std::pair<const Run*, size_t>> entries;
    for (const Run& run : runs_.all()) {
        if (deploys(run)) entries.emplace_back(&run, Entrances::at_rest);
    }
    for (size_t entrance = 0; entrance < entrances_.size(); ++entrance) {
        for (const Run* run : entrances_[entrance].admitted) entries.emplace_back(run, entrance);
    }
    for (const auto& [run, entrance] : entries) {
        if (!held.concerns(run->door)) continue;
        const size_t limit = entrances_[entrance].limit_of(*run);
        for (const Statement::Check& check : held.statement(runs_, *run).checks) {
            if (check.position <= limit) co_yield {run, entrance, check};
        }
        if (run->outcome == Outcome::stopped && limit == SIZE_MAX) {
            co_yield {run, entrance, {SIZE_MAX, zero}};
        }
    }
}

std::vector<Prover::Premise> Prover::premises_for(const Run& run, size_t entrance,
                                                  size_t position) {
    std::vector<std::pair<const Snapshot*, size_t>> moments;
    if (!deploys(run)) moments.emplace_back(&run.entry, entrance);
    const Reach reach = entrances_[entrance].reach;
    for (size_t i = 0; i < std::min(position, run.events.size()); ++i) {
        const Event& event = run.events[i];
        const bool closes_loop = event.kind == Event::Kind::gap && entrances_.has(event);
        if (closes_loop && reach != Reach::reads && reach != Reach::total)
            moments.emplace_back(&event.after, entrances_.of(event));
        if (!lets_in(event) || !event.succeeds || event.reach == Reach::reads) continue;
        // Under DELEGATECALL nothing was checked at the run's own calls.
        const bool stays = reach != Reach::none && reach != Reach::open;
        moments.emplace_back(&event.after, stays ? entrance : entrances_.of(event));
    }
    std::vector<Premise> premises;
    const auto add = [&](Held& source, Term holds) {
        if (holds != term::one) premises.push_back({&source, holds});
    };
    for (Held& held : pool_) {
        if (!held.is_alive) continue;
        for (const auto& [moment, where] : moments) {
            if (held.claim.invariant && held.holds_at[where])
                add(held, held.fact(runs_, run, *moment));
        }
        if (lacks_arguments(run)) continue;
        for (const Statement::Grant& grant : held.statement(runs_, run).grants) {
            if (grant.position <= position) add(held, grant.holds);
        }
    }
    for (const auto& [moment, where] : moments) add(guessed_, guesses_at(run, *moment, where));
    return premises;
}

solve::Answer Prover::ask(const Run& run, std::span<const Statement::Premise> given,
                          std::span<const Premise> premises, Term last,
                          solve::Clock::duration budget) {
    if (last == zero) return {.status = Status::Unsat};
    std::vector<Term> conditions{last};
    for (const Statement::Premise& premise : given) conditions.push_back(premise.holds);
    for (const Premise& premise : premises) conditions.push_back(premise.holds);
    std::pair key(&run, conditions);
    if (const auto found = answers_.find(key); found != answers_.end()) return found->second;

    conditions.append_range(run.path.conditions);
    conditions.append_range(entrances_.ether_frames(run));
    conditions = runs_.scene(run).complete(std::move(conditions),
                                           [&](Term application, std::vector<Term>& facts) {
                                               entrances_.frame(run, application, facts);
                                           });
    if (!deploys(run)) conditions.append_range(subject_.deployed);
    solve::Answer answer;
    if (const auto coarser =
            last != term::one ? with_opaque_products(subject_.theory, conditions) : std::nullopt) {
        answer = subject_.ask(*coarser, budget / 3);
    }
    if (answer.status != Status::Unsat) answer = ask_by_cases(runs_.scene(run), conditions, budget);
    if (answer.status != Status::Unknown) answers_.emplace(std::move(key), answer);
    return answer;
}

/// Tries with no premise, then without guesses and assumptions, and so on. It leaves in `premises`
/// those of the last try.
solve::Answer Prover::attempt(const Task& task, std::vector<Premise>& premises) {
    using namespace std::chrono_literals;
    const auto level_of = [&](const Premise& premise) {
        return premise.source->is_assumed() ? 3 : premise.source == &guessed_ ? 2 : 1;
    };
    const Term breaks = store_.is_zero(task.check.holds);
    premises.clear();
    if (breaks == zero) return {.status = Status::Unsat};
    const std::vector<Premise> all = premises_for(*task.run, task.entrance, task.check.position);
    solve::Answer answer;
    for (int level = task.site != nullptr ? 1 : 0, first = level; level <= 3; ++level) {
        const size_t before = premises.size();
        for (const Premise& premise : all) {
            if (level_of(premise) == level) premises.push_back(premise);
        }
        if (level > first && premises.size() == before) continue;
        const bool is_last = premises.size() == all.size();
        const solve::Clock::duration brief = level == 0 ? 300ms : 1s;
        answer =
            ask(*task.run, task.check.given, premises, breaks,
                is_last || answer.status == Status::Sat ? patience_ : std::min(brief, patience_));
        if (answer.status == Status::Unsat) break;
    }
    return answer;
}

bool Prover::fail(Held& held, const Task& task, const solve::Answer& answer) {
    const Run& run = *task.run;
    if (task.site != nullptr && task.site->moment != nullptr) {
        const size_t to = task.site->to;
        const bool may_lapse =
            held.claim.is_between_transactions || held.claim.role == Claim::Role::hint;
        if (to != Entrances::at_rest && (may_lapse || !entrances_[to].demands_invariants)) {
            held.holds_at[to] = false;
            return true;
        }
    }
    const bool is_stopped =
        run.stop && (run.outcome != Outcome::stopped || task.check.holds == zero);
    if (is_stopped && run.stop->kind != symbolic::Stop::Kind::unknown) {
        const Effort& effort = subject_.options.effort;
        const symbolic::Stop& stop = *run.stop;
        const bool is_stated = stop.flag == "--loop"
                                   ? effort.loop_turns && stop.limit >= *effort.loop_turns
                                   : stop.flag == "--length" && effort.length;
        if (!std::ranges::contains(held.bounds, stop.reason, &Bound::what)) {
            held.bounds.push_back({stop.reason, stop.limit, stop.flag, is_stated});
        }
        return false;
    }
    held.was_undecided |= answer.status == Status::Unknown;
    // Only the first failure gets the solver's full time, and guesses vary from run to run.
    const bool is_new = guesses_.empty() || held.testimony.theorems().open.empty();
    if (answer.status == Status::Unknown && held.doubt.empty() && is_new) {
        held.testimony.forget_open();
        solve::leave_open(subject_.limits);
    }
    const bool is_nested = task.entrance != Entrances::at_rest;
    if (held.doubt.empty()) {
        const bool is_at_call = task.site != nullptr && task.site->position != SIZE_MAX;
        held.doubt = is_stopped ? run.door.name() + ": " + run.stop->reason
                     : answer.status == Status::Unknown
                         ? run.door.name() + ": " + answer.reason
                         : describe_failure(run.door, task.site != nullptr, is_at_call, is_nested);
    }
    if (!is_stopped) {
        held.has_counter_model |= answer.status == Status::Sat;
        if (!std::ranges::contains(held.failures, &run, &Held::Failure::run)) {
            held.failures.push_back({&run, is_nested});
        }
    }
    return true;
}

bool Prover::examine(Held& held, bool lists_all) {
    using namespace std::chrono_literals;
    const Turn turn(subject_, held);
    held.uses.clear();
    held.bounds.clear();
    held.failures.clear();
    held.doubt.clear();
    held.has_counter_model = held.was_undecided = false;
    const auto patience = patience_;
    bool has_changed = false;
    std::vector<Premise> premises;
    for (const Task& task : tasks_of(held)) {
        if (std::ranges::contains(held.failures, task.run, &Held::Failure::run)) continue;
        const solve::Answer answer = attempt(task, premises);
        if (answer.status != Status::Unsat) {
            has_changed |= fail(held, task, answer);
            if (held.doubt.empty()) continue;
            if (!lists_all || subject_.limits.reached()) break;
            // The rest only tells the search where to look.
            patience_ = std::min<solve::Clock::duration>(patience, 200ms);
        }
        for (const Premise& premise : premises) held.uses.insert(premise.source);
    }
    patience_ = patience;
    if (held.claim.invariant && held.doubt.empty() && subject_.limits.reached()) {
        held.doubt = "timed out";
        has_changed = true;
    }
    if (!held.doubt.empty()) held.is_alive = false;
    return has_changed;
}

bool Prover::gives_premises(Held& held) {
    return held.claim.invariant || std::ranges::any_of(runs_.all(), [&](const Run& run) {
               return !held.statement(runs_, run).grants.empty();
           });
}

void Prover::settle(std::span<Held* const> claims, bool with_guesses) {
    std::vector<Held*> givers;
    std::vector<Held*> takers;
    for (Held* held : claims) believe(*held);
    for (Held* held : claims) {
        const Turn turn(subject_, *held);
        if (!held->is_assumed()) (gives_premises(*held) ? givers : takers).push_back(held);
    }
    // Hints must leave time for the goals, which may be false or need none of them.
    const solve::Limits all = subject_.limits;
    const solve::Limits for_hints =
        symbolic::within(all, (all.deadline - solve::Clock::now()) / 3 * 2);
    for (bool has_changed = true; has_changed;) {
        if (with_guesses) {
            while (prune_guesses(true) || prune_guesses(false)) {
            }
        }
        has_changed = false;
        for (Held* held : givers) {
            if (!held->is_alive) continue;
            const bool is_goal = held->claim.role == Claim::Role::goal;
            if (!is_goal) subject_.limits = for_hints;
            has_changed |= examine(*held, is_goal);
            subject_.limits = all;
        }
    }
    for (Held* held : takers) examine(*held, true);
    for (Held* held : claims) held->is_settled = held->is_alive;
}

void Prover::prove(std::span<Held* const> claims, solve::Clock::duration patience) {
    patience_ = patience;
    settle(claims, false);
}

std::optional<bool> Prover::is_reachable(Held& held) {
    using namespace std::chrono_literals;
    const Turn turn(subject_, held);
    std::vector<Task> tasks;
    for (const Run& run : runs_.all()) {
        if (deploys(run) && run.succeeds()) tasks.push_back({.run = &run});
    }
    if (tasks.empty()) {
        const auto is_lost = [](const Run& run) { return deploys(run) && run.stop; };
        return std::ranges::any_of(runs_.all(), is_lost) ? std::nullopt : std::optional(false);
    }
    if (!held.claim.invariant && !held.claim.can_be_vacuous) return true;
    if (!held.claim.invariant) tasks = std::ranges::to<std::vector>(tasks_of(held));
    std::erase_if(tasks, [](const Task& task) {
        return task.run->outcome == Outcome::stopped && task.check.holds == zero;
    });
    for (const auto budget : {solve::Clock::duration{200ms}, patience_}) {
        std::vector<Task> open;
        for (const Task& task : tasks) {
            std::vector<Premise> premises =
                premises_for(*task.run, task.entrance, task.check.position);
            std::erase_if(premises,
                          [&](const Premise& premise) { return premise.source == &guessed_; });
            // A `forall` is tried only where the run reads, but one can be false on its own.
            std::vector<Term>& keys = runs_.scene(*task.run).parts().suggestions;
            keys.append_range(std::array{zero, store_.constant(Word::max())});
            const Status status =
                ask(*task.run, task.check.given, premises, term::one, budget).status;
            keys.resize(keys.size() - 2);
            if (status == Status::Sat) return true;
            if (status == Status::Unknown) open.push_back(task);
        }
        if (open.empty()) return false;
        tasks = std::move(open);
    }
    return std::nullopt;
}

void Prover::attribute(Held& held, const std::function<bool(Held*)>& matters) {
    using namespace std::chrono_literals;
    const Turn turn(subject_, held);
    std::set<Held*> uses;
    std::vector<Premise> premises;
    for (const Task& task : tasks_of(held)) {
        if (subject_.limits.reached()) break;
        // One that is beyond a bound fails, and one that was hard may not be shown again.
        if (attempt(task, premises).status == Status::Sat) continue;
        std::vector<Statement::Premise> given = task.check.given;
        const auto passes = [&](auto& list, const auto& is_dropped) {
            auto whole = list;
            if (std::erase_if(list, is_dropped) == 0) return true;
            const Term breaks = store_.is_zero(task.check.holds);
            if (ask(*task.run, given, premises, breaks, 1s).status == Status::Unsat) return true;
            list = std::move(whole);
            return false;
        };
        for (const Premise& tried : std::vector(premises.rbegin(), premises.rend())) {
            const auto is_from_it = [&](const Premise& other) {
                return other.source == tried.source;
            };
            const bool stays =
                tried.source == &held || uses.contains(tried.source) || !matters(tried.source);
            if (stays || !passes(premises, is_from_it)) uses.insert(tried.source);
        }
        for (const Statement::Premise& tried : task.check.given) {
            if (!subject_.options.explains || held.needed.contains(tried.tag)) continue;
            const auto is_it = [&](const Statement::Premise& other) {
                return other.tag == tried.tag;
            };
            if (!passes(given, is_it)) held.needed.insert(tried.tag);
        }
    }
    if (subject_.limits.reached()) uses.insert_range(held.uses);
    held.uses = std::move(uses);
}

}  // namespace assay::check::contract
