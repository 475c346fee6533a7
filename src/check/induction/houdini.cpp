#include "check/induction/houdini.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using solve::Status;

constexpr size_t most_keys = 6;
/// One query may take this share of the time that is left.
constexpr int query_share = 4;
/// Candidates that are hard together are mostly easy apart, and one hard guess may not be needed.
constexpr auto group_budget = 150ms;
constexpr auto guess_budget = 2s;

}  // namespace

Houdini::Houdini(Runner& runner, Abstraction& abstraction, Ghosts& ghosts, const Transitions& moves,
                 Term any_key)
    : runner_(runner),
      store_(runner.theory.store),
      abstraction_(abstraction),
      ghosts_(ghosts),
      any_key_(any_key),
      start_(abstraction, abstraction.start()) {
    ghosts.define_at_start(start_);
    for (const Transition& step : moves.steps) {
        ghosts.define_after(steps_.emplace_back(step, abstraction).after);
    }
    for (const Transition& escape : moves.escapes) escapes_.emplace_back(escape, abstraction);
}

solve::Answer Houdini::ask(const Moment& moment, std::span<const Term> query, Care care) {
    if (runner_.limits.reached()) throw symbolic::OutOfTime{};
    const auto left = runner_.limits.deadline - solve::Clock::now();
    solve::Clock::duration budget = left / query_share;
    if (care == Care::for_guess) budget = std::min<solve::Clock::duration>(budget, guess_budget);
    if (care == Care::for_group) budget = std::min<solve::Clock::duration>(budget, group_budget);
    solve::Limits limits = symbolic::within(runner_.limits, budget);
    limits.cheap_only = care == Care::cheap;
    return runner_.theory.solver.check(query, moment.route().witness, limits);
}

/// The keys of the mappings that the terms read.
std::vector<Term> Houdini::keys_in(std::span<const Term> terms) {
    std::vector<Term> keys;
    for (const Term part : term::subterms(store_, terms)) {
        if (keys.size() == most_keys) break;
        if (abstraction_.storage_read_by(part) == nullptr) continue;
        const auto derived = runner_.theory.hashes.derive(store_.operand(part, 0));
        if (!derived || derived->input.words.empty()) continue;
        const Term key = derived->input.words[0];
        if (key != any_key_ && !std::ranges::contains(keys, key)) keys.push_back(key);
    }
    return keys;
}

/// The move's path, and all that is taken to hold before it.
std::vector<Term> Houdini::premises(Moment& moment, std::span<const Term> assumed,
                                    std::span<const Term> goals) {
    std::vector<Term> facts = proved_;
    facts.append_range(assumed);
    std::vector<Term> all = moment.route().conditions;
    all.append_range(goals);
    all.append_range(facts);
    if (std::ranges::contains(term::subterms(store_, facts), any_key_)) {
        for (const Term key : keys_in(all)) {
            Moment before(abstraction_, abstraction_.state());
            before.define(any_key_, key);
            for (const Term fact : facts) {
                if (const Term instance = before(fact); instance != fact) all.push_back(instance);
            }
        }
    }
    all.append_range(ghosts_.facts_before(moment, all));
    const auto first_goal = all.begin() + std::ssize(moment.route().conditions);
    all.erase(first_goal, first_goal + std::ssize(goals));
    return all;
}

bool Houdini::prune(Moment& moment, std::vector<Term>& candidates, Term goal, bool is_cheap) {
    const bool is_start = &moment == &start_;
    const size_t count = candidates.size();
    std::erase_if(candidates, [&](Term candidate) { return moment(candidate) == term::zero; });
    std::vector<Term> open = candidates;
    std::erase_if(open, [&](Term candidate) {
        return moment(candidate) == term::one || (!is_start && moment(candidate) == candidate);
    });
    // All are asked about at once, and in smaller groups if that is too hard.
    for (size_t group = open.size(); !open.empty();) {
        const std::span<const Term> asked = std::span(open).first(std::min(group, open.size()));
        std::vector<Term> goals;
        Term all = term::one;
        for (const Term candidate : asked) {
            all = store_.both(all, goals.emplace_back(moment(candidate)));
        }
        std::vector<Term> query =
            is_start ? moment.route().conditions : premises(moment, candidates, goals);
        query.push_back(store_.is_zero(all));
        Care care = asked.front() == goal ? Care::full : Care::for_guess;
        if (asked.size() > 1) care = Care::for_group;
        const solve::Answer answer = ask(moment, query, is_cheap ? Care::cheap : care);
        if (answer.status == Status::Sat) {
            const auto is_broken = [&](Term term) { return !answer.model->holds(moment(term)); };
            std::erase_if(candidates, [&](Term candidate) {
                return std::ranges::contains(open, candidate) && is_broken(candidate);
            });
            std::erase_if(open, is_broken);
        } else if (answer.status == Status::Unsat) {
            open.erase(open.begin(), open.begin() + std::ssize(asked));
        } else if (is_cheap) {
            break;
        } else if (asked.size() > 1) {
            group = (asked.size() + 7) / 8;
        } else {
            was_decided_ = false;
            std::erase(candidates, Term{open.front()});
            open.erase(open.begin());
        }
    }
    return candidates.size() < count;
}

void Houdini::prove(std::vector<Term> candidates, Term goal, bool persists) {
    std::erase_if(candidates, [&](Term term) { return std::ranges::contains(proved_, term); });
    bool has_goal = std::ranges::contains(candidates, goal);
    const auto loses_goal = [&] {
        return has_goal && !(has_goal = std::ranges::contains(candidates, goal));
    };
    prune(start_, candidates, goal, false);
    if (loses_goal()) {
        culprit_ = "it was not shown to hold at the start";
        if (!persists) return;
    }
    // Most guesses fall to the solver's cheap means, and a proof made before that would be wasted.
    for (const bool is_cheap : {true, false}) {
        // A step that drops a candidate has weakened its own premises, so it must come up again.
        for (size_t clean = 0, next = 0; clean < steps_.size(); ++next) {
            Step& step = steps_[next % steps_.size()];
            was_decided_ = true;
            clean = prune(step.after, candidates, goal, is_cheap) ? 0 : clean + 1;
            if (!loses_goal()) continue;
            culprit_ = step.transition.description +
                       (was_decided_ ? " does not keep it from every state, reachable or not"
                                     : " was too hard for the solver");
            if (!persists) return;
        }
    }
    proved_.append_range(candidates);
}

std::optional<std::string> Houdini::obstacle_to(Term goal) {
    if (!std::ranges::contains(proved_, goal)) return culprit_;
    for (Step& escape : escapes_) {
        if (ask(escape.after, premises(escape.after, {}, {}), Care::full).status != Status::Unsat) {
            return escape.transition.description;
        }
    }
    return std::nullopt;
}

}  // namespace assay::check
