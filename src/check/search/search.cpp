#include "check/search/search.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "check/confirm/confirm.hpp"
#include "check/confirm/reverts.hpp"
#include "check/fuzz/companion.hpp"
#include "check/search/dead_ends.hpp"
#include "solve/docket.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using solve::Clock;
using solve::Status;
using symbolic::Ending;
using symbolic::State;
using Kind = symbolic::Stop::Kind;
using Outcome = symbolic::Induction::Outcome;

/// A hard question waits for the end, so that it cannot hide an easy counterexample.
constexpr auto first_budget = 1s;
/// Unless the user asks for more turns, loops get this share of the time.
constexpr int loop_share = 2;
constexpr auto longest_unrolling = 15s;
/// Where no unrolling can give a proof, and it can only look for a counterexample.
constexpr auto endless_unrolling = 2s;
constexpr auto first_unrolling = 20ms;

constexpr auto longest_induction = 6s;
/// Fewer turns than this are not worth calling a bound.
constexpr uint32_t least_turns = 2;
constexpr size_t most_dead_ends = 32;
/// States that wait for the solver, or for the next call.
constexpr size_t most_kept_states = 20'000;

/// A loop tests its condition once more than it turns.
uint32_t turns_in(uint32_t round) { return round - 1; }

bool is_success(const Ending& ending) {
    return !ending.stop && ending.state.machine.exit == Exit::success;
}

}  // namespace

Search::Search(symbolic::Theory& theory, const Obligation& obligation, size_t step,
               const Effort& effort, const solve::Limits& limits, Findings& findings)
    : theory_(theory),
      obligation_(obligation),
      effort_(effort),
      limits_(limits),
      findings_(findings),
      referee_(obligation),
      interceptor_(referee_),
      explorer_(theory,
                {obligation.start->rules, limits, effort.length.value_or(default_length),
                 obligation.start->coverage != nullptr || effort.instructions},
                &interceptor_) {
    referee_.step = step;
    interceptor_.coverage = obligation.start->coverage;
    interceptor_.most_instructions = effort.instructions;
}

std::vector<State> Search::run(std::vector<State> starts, bool keep_all) {
    keep_all_ = keep_all;
    message_ = message_for(theory_.store, obligation_.call(referee_.step));
    starts_ = std::move(starts);
    for (const State& state : starts_) explorer_.start(state, message_);
    explore();
    if (!findings_.counterexample && stopped_) try_induction(longest_induction);
    settle_questions();
    if (!findings_.counterexample && !bounds_.empty()) try_induction(longest_induction);
    if (!findings_.counterexample) conclude();
    findings_.logs.append_range(referee_.logs);
    findings_.assumptions.insert_range(referee_.assumptions);
    findings_.assumptions.insert_range(theory_.hashes.assumptions());
    return std::move(ends_);
}

void Search::explore() {
    while (true) {
        while (auto ending = explorer_.next()) {
            if (effort_.paths && ++paths_ > *effort_.paths) {
                return add_bound({"paths", *effort_.paths, "--width", true});
            }
            take(*std::move(ending));
            if (findings_.counterexample) return;
            if (questions_.size() + ends_.size() > most_kept_states) {
                return note_trouble("too many paths to hold in memory", explorer_.most_forks());
            }
            if (!explorer_.is_finished()) consider_induction();
            if (is_settled()) return;
        }
        if (explorer_.failure()) return note_trouble(*explorer_.failure(), explorer_.most_forks());
        if (explorer_.paused().empty()) return;
        consider_induction();
        if (is_settled()) return;
        loops_.clear();
        for (const State& state : explorer_.paused()) {
            const auto is_same_place = [&](const symbolic::Machine& other) {
                return other.frame.code == state.machine.frame.code &&
                       other.frame.pc == state.machine.frame.pc;
            };
            if (std::ranges::none_of(loops_, is_same_place)) loops_.push_back(state.machine);
        }
        if (is_deep_enough()) {
            stopped_ = explorer_.most_forks();
            return;
        }
        explorer_.start_next_round();
    }
}

Clock::duration Search::time_unrolling() const {
    return Clock::now() - began_ - time_in_induction_;
}

Clock::duration Search::share_of_time(Clock::duration most) const {
    return std::min((limits_.deadline - began_) / loop_share, most);
}

/// Unrolling finds counterexamples and often ends by itself, so the two take turns.
void Search::consider_induction() {
    if (!explorer_.may_need_bounds()) return;
    const Clock::duration unrolled = time_unrolling();
    if (unrolled > first_unrolling && unrolled > time_in_induction_) {
        const bool is_promising = time_in_induction_ == 0s || induction_.has_endless_loop;
        try_induction(unrolled * (is_promising ? 8 : 1));
    }
}

/// The states that a later call starts from must be real ones, so only the last call is tried.
void Search::try_induction(Clock::duration budget) {
    if (keep_all_ || induction_.outcome != Outcome::out_of_time) return;
    const Clock::duration left = share_of_time(longest_induction) - time_in_induction_;
    if (left <= Clock::duration::zero()) return;
    const Clock::time_point began = Clock::now();
    symbolic::Settings settings = explorer_.settings();
    settings.limits = symbolic::within(limits_, std::min(budget, left));
    // What is printed on these paths may never be printed on a real one.
    const auto logs = referee_.logs;
    induction_ = prove_by_induction(theory_, settings, &interceptor_, starts_, message_);
    referee_.logs = logs;
    time_in_induction_ += Clock::now() - began;
}

bool Search::is_safe() const { return induction_.outcome == Outcome::safe; }

bool Search::is_settled() const { return is_safe() && (reached_ || !induction_.may_succeed); }

bool Search::is_deep_enough() const {
    if (!reached_) return false;
    const uint32_t turns = turns_in(explorer_.most_forks());
    if (effort_.loop_turns) return turns >= *effort_.loop_turns;
    const Clock::duration allowed =
        share_of_time(induction_.has_endless_loop ? endless_unrolling : longest_unrolling);
    return turns >= default_loop_turns || (turns >= least_turns && time_unrolling() > allowed);
}

bool Search::matters(const Ending& ending) const {
    if (is_success(ending)) return !reached_;
    return !is_safe() && (ending.stop->kind != Kind::unknown || !findings_.doubt);
}

void Search::keep_dead_end(Ending ending) {
    if (!reached_ && dead_ends_.size() < most_dead_ends) dead_ends_.push_back(std::move(ending));
}

void Search::take(Ending ending) {
    if (companion != nullptr) companion->offer(theory_.store, {}, ending.state);
    if (ending.stop && ending.stop->kind == Kind::discarded) {
        return keep_dead_end(std::move(ending));
    }
    if (!ending.stop && !is_success(ending)) return take_revert(std::move(ending));
    if (keep_all_ && is_success(ending)) ends_.push_back(ending.state);
    if (!matters(ending)) return;
    Question question{std::move(ending), explorer_.most_forks()};
    // The last path has nothing to wait for, and is spared a second start.
    if (explorer_.is_finished() || settle(question, symbolic::within(limits_, first_budget))) {
        questions_.push_back(std::move(question));
    }
}

/// No verdict depends on whether a revert can happen, so only the cheap ways to tell are tried.
void Search::take_revert(Ending ending) {
    symbolic::Path& path = ending.state.path;
    if (path.standing != symbolic::Path::Standing::witnessed) {
        solve::Limits cheap = limits_;
        cheap.cheap_only = true;
        if (path.check(theory_, cheap).status == Status::Unsat) return;
    }
    if (path.standing == symbolic::Path::Standing::witnessed) {
        ++findings_
              .reverts[describe_revert(theory_.store, *obligation_.start->project, ending.state)];
    }
    keep_dead_end(std::move(ending));
}

std::optional<std::string> Search::settle(Question& question, const solve::Limits& limits) {
    if (companion != nullptr) companion->suggest_witness(theory_.store, question.ending.state);
    const solve::Answer answer = question.ending.state.path.check(theory_, limits);
    if (answer.status == Status::Unknown) return answer.reason;
    if (answer.status == Status::Sat) {
        record(question);
    } else if (is_success(question.ending)) {
        keep_dead_end(question.ending);
    }
    return std::nullopt;
}

void Search::record(Question& question) {
    Ending& ending = question.ending;
    if (is_success(ending)) {
        reached_ = question.round;
    } else if (ending.stop->kind == Kind::too_long) {
        add_bound({ending.stop->reason + place_of(ending.state.machine), ending.stop->limit,
                   "--length", effort_.length.has_value()});
    } else if (ending.stop->kind == Kind::bounded) {
        const std::string& flag = ending.stop->flag;
        add_bound({ending.stop->reason, ending.stop->limit, flag, !flag.empty()});
    } else if (ending.stop->kind == Kind::unknown) {
        findings_.doubt = ending.stop->reason + place_of(ending.state.machine);
    } else if (auto found = confirm(theory_, obligation_, referee_.step, ending.state, limits_)) {
        findings_.counterexample = *std::move(found);
    } else if (!findings_.doubt) {
        findings_.doubt = found.error();
    }
}

/// Each pass shares the time that is left among the questions that are.
void Search::settle_questions() {
    const auto longest = from_seconds(effort_.query_seconds.value_or(longest_timeout));
    while (!questions_.empty() && !findings_.counterexample) {
        std::vector<Question> open = std::exchange(questions_, {});
        for (size_t i = 0; i < open.size() && !findings_.counterexample; ++i) {
            if (!matters(open[i].ending)) continue;
            const auto share =
                (limits_.deadline - Clock::now()) / std::ssize(std::span(open).subspan(i));
            const solve::Limits limits = symbolic::within(limits_, std::min(share, longest));
            const auto reason = settle(open[i], limits);
            if (!reason) continue;
            if (share < longest && limits.reached() && !limits_.reached()) {
                questions_.push_back(std::move(open[i]));
            } else if (!is_success(open[i].ending)) {
                solve::leave_open(limits);
                note_trouble(*reason, open[i].round);
            } else {
                unreached_ = "no run was shown to reach the end: " + *reason;
            }
        }
    }
}

void Search::note_trouble(std::string reason, uint32_t round) {
    if (!trouble_ || round < trouble_->round) trouble_ = {std::move(reason), round};
}

void Search::conclude() {
    const auto doubt = [&](const std::string& reason) {
        if (!findings_.doubt) findings_.doubt = reason;
    };
    if (is_settled()) {
        bounds_.clear();
        unreached_.reset();
    } else if (trouble_) {
        // The rounds before the trouble were explored in full.
        const uint32_t whole = trouble_->round - 1;
        const bool is_bound =
            !loops_.empty() && turns_in(whole) >= least_turns && reached_ && *reached_ <= whole;
        is_bound ? add_loop_bounds(whole) : doubt(trouble_->reason);
    } else if (stopped_) {
        add_loop_bounds(*stopped_);
    }
    for (Bound& bound : bounds_) {
        if (!std::ranges::contains(findings_.bounds, bound.what, &Bound::what)) {
            findings_.bounds.push_back(std::move(bound));
        }
    }
    if (reached_) return;
    if (unreached_) doubt(*unreached_);
    if (!findings_.bounds.empty()) doubt("no run reaches the end within the bounds");
    if (!findings_.doubt) findings_.dead_end = explain_dead_end();
}

std::string Search::explain_dead_end() {
    const project::Function* function = obligation_.call(referee_.step).function;
    return "no run reaches the end of " +
           (function == nullptr ? "the constructor" : function->name) +
           explain_dead_ends(theory_, *obligation_.start->project, referee_.locator, dead_ends_,
                             limits_);
}

std::string Search::place_of(const symbolic::Machine& machine) {
    return check::place_of(theory_.store, referee_.locator, machine);
}

void Search::add_bound(Bound bound) {
    if (!std::ranges::contains(bounds_, bound.what, &Bound::what)) {
        bounds_.push_back(std::move(bound));
    }
}

void Search::add_loop_bounds(uint32_t round) {
    const uint32_t turns = turns_in(round);
    const bool is_stated = effort_.loop_turns && turns >= *effort_.loop_turns;
    for (const symbolic::Machine& machine : loops_) {
        add_bound({"loop turns" + place_of(machine), turns, "--loop", is_stated});
    }
}

}  // namespace assay::check
