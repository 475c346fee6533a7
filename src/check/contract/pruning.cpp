// The prover's work on guesses. They are many and mostly false, so they are asked about together,
// and each model drops all those that it breaks.
#include <algorithm>
#include <set>

#include "base/clock.hpp"
#include "check/contract/prover.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using solve::Status;

constexpr auto budget_for_group = 600ms;
constexpr auto budget_for_guess = 150ms;
constexpr auto longest_pruning = 20s;

}  // namespace

Term Prover::value_of(Believed& believed, const Run& run, const Snapshot& moment, Term key) {
    const std::pair place(&moment, believed.guess.is_keyed ? key : term::zero);
    if (const auto found = believed.values.find(place); found != believed.values.end()) {
        return found->second;
    }
    return believed.values[place] = store_.truth(believed.guess.at(runs_.scene(run), moment, key));
}

const std::vector<Prover::Believed*>& Prover::guesses_about(const Run& run) {
    const auto [entry, is_new] = guesses_about_.try_emplace(&run);
    if (!is_new) return entry->second;
    const bool touches_all = guesses_.size() <= usual_guesses || deploys(run) || run.stop ||
                             run.end.since > 0 || std::ranges::any_of(run.events, lets_in);
    std::set<Term> touched;
    for (const symbolic::Entry& write : run.end.storage.writes) touched.insert(write.key);
    for (const Event& event : run.events) {
        if (event.kind == Event::Kind::read) touched.insert(event.slot);
    }
    std::map<Term, bool> known;
    const auto is_touched = [&](Term slot) {
        const auto [answer, is_first] = known.try_emplace(slot);
        if (!is_first) return answer->second;
        return answer->second = std::ranges::any_of(touched, [&](Term other) {
                   return subject_.theory.hashes.same_slot(runs_.scene(run).path(), other, slot) !=
                          term::zero;
               });
    };
    for (Believed& believed : guesses_) {
        const auto& slots = believed.guess.slots;
        if (touches_all || !slots || slots->empty() || std::ranges::any_of(*slots, is_touched))
            entry->second.push_back(&believed);
    }
    return entry->second;
}

Term Prover::guesses_at(const Run& run, const Snapshot& moment, size_t entrance) {
    if (guesses_.empty()) return term::one;
    std::vector<Believed*> alive = guesses_about(run);
    std::erase_if(alive, [&](const Believed* believed) { return !believed->holds_at[entrance]; });
    if (alive.empty()) return term::one;
    const auto [entry, is_new] = joined_guesses_.try_emplace({&moment, alive});
    if (!is_new) return entry->second;
    const auto all_of = [this, alive, &run, &moment](bool are_keyed, Term key) {
        Term all = term::one;
        for (Believed* believed : alive) {
            if (believed->guess.is_keyed != are_keyed) continue;
            all = store_.both(all, value_of(*believed, run, moment, key));
        }
        return all;
    };
    entry->second = all_of(false, term::zero);
    if (std::ranges::any_of(alive, [](const Believed* one) { return one->guess.is_keyed; })) {
        const Term keyed = runs_.scene(run).forall("key", 256, std::bind_front(all_of, true));
        entry->second = store_.both(entry->second, keyed);
    }
    return entry->second;
}

bool Prover::prune_guesses(const Site& site, bool is_cheap) {
    const Run& run = *site.run;
    const Term key = subject_.theory.symbols.variable("some key", Word::max());
    const auto drop = [&](Believed* believed) {
        believed->holds_at[site.to] = false;
        if (site.to == Entrances::at_rest) believed->holds_at.assign(entrances_.size(), false);
    };
    const auto goal_of = [&](Believed* believed) {
        return site.moment != nullptr ? value_of(*believed, run, *site.moment, key) : term::zero;
    };
    const auto try_to_break = [&](Term goal, solve::Clock::duration budget) {
        std::vector<Premise> premises = premises_for(run, site.from, site.position);
        std::erase_if(premises,
                      [](const Premise& premise) { return premise.source->is_assumed(); });
        for (const Premise& premise : premises) guessed_.uses.insert(premise.source);
        subject_.limits.cheap_only = is_cheap;
        const solve::Answer answer = ask(run, {}, premises, store_.is_zero(goal), budget);
        subject_.limits.cheap_only = false;
        return answer;
    };
    std::vector<Believed*> open;
    std::span<Believed* const> about = guesses_about(run);
    for (Believed& believed : guesses_) {
        const bool is_touched = !about.empty() && about.front() == &believed;
        if (is_touched) about = about.subspan(1);
        if (believed.is_settled || !believed.holds_at[site.to]) continue;
        const bool is_kept =
            !deploys(run) && believed.holds_at[site.from] &&
            (!is_touched || goal_of(&believed) == value_of(believed, run, run.entry, key));
        if (!is_kept) open.push_back(&believed);
    }
    if (!open.empty() && site.moment == nullptr &&
        run.stop->kind != symbolic::Stop::Kind::unknown) {
        const solve::Answer answer = try_to_break(term::zero, budget_for_guess);
        if (!is_cheap && answer.status != Status::Unsat) {
            fail(guessed_, {&run, site.from, {site.position, term::zero}, &site}, answer);
        }
        return false;
    }
    bool has_dropped = false;
    while (!open.empty()) {
        Term all = term::one;
        for (Believed* believed : open) all = store_.both(all, goal_of(believed));
        const solve::Answer answer = try_to_break(all, budget_for_group);
        if (answer.status == Status::Unsat || (is_cheap && answer.status == Status::Unknown)) break;
        has_dropped |=
            std::erase_if(open, [&](Believed* believed) {
                const bool falls =
                    answer.status == Status::Sat
                        ? !answer.model->holds(goal_of(believed))
                        : try_to_break(goal_of(believed), budget_for_guess).status != Status::Unsat;
                if (falls) drop(believed);
                return falls;
            }) > 0;
        if (answer.status == Status::Unknown) break;
    }
    return has_dropped;
}

bool Prover::prune_guesses(bool is_cheap) {
    const Turn turn(subject_, guessed_);
    const Clock::duration share = from_seconds(subject_.options.effort.timeout_seconds / 2);
    subject_.limits = symbolic::within(
        subject_.limits, std::min<Clock::duration>(longest_pruning, share) - guessed_.spent);
    bool has_dropped = false;
    for (const Site& site : sites_) {
        has_dropped |= prune_guesses(site, is_cheap);
        if (!subject_.limits.reached()) continue;
        for (Believed& believed : guesses_) {
            if (!believed.is_settled) believed.holds_at.assign(entrances_.size(), false);
        }
        return false;
    }
    return has_dropped;
}

void Prover::prove_with_guesses(std::span<Held* const> claims, solve::Clock::duration patience) {
    patience_ = patience;
    // A guess that has fallen may stand with a claim that is new.
    const bool is_new = guesses_.empty() || std::ranges::any_of(claims, [&](Held* held) {
                            return gives_premises(*held);
                        });
    if (is_new) {
        guessed_.spent = {};
        if (guesses_.empty()) {
            const Turn turn(subject_, guessed_);
            guesses_about_.clear();
            for (Guess& guess : guess_invariants(runs_))
                guesses_.push_back({.guess = std::move(guess)});
        }
        believe(guessed_);
        for (Believed& believed : guesses_) {
            if (!believed.is_settled) believed.holds_at = guessed_.holds_at;
        }
    }
    settle(claims, is_new);
    for (Believed& believed : guesses_) believed.is_settled = believed.holds_at[Entrances::at_rest];
    std::erase_if(guessed_.uses, [](const Held* held) { return !held->is_alive; });
}

}  // namespace assay::check::contract
