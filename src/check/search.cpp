#include "check/search.hpp"

#include <algorithm>

#include "check/confirm.hpp"
#include "check/fuzz/companion.hpp"
#include "check/reverts.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using solve::Clock;
using solve::Status;
using symbolic::Ending;
using symbolic::State;
using Kind = symbolic::Stop::Kind;

/// A hard question waits for the end, so that it cannot hide an easy counterexample.
constexpr auto first_budget = 1s;
/// Unless the user asks for more turns, loops get this share of the time.
constexpr int loop_share = 4;
constexpr auto longest_unrolling = 15s;
/// Fewer turns than this are not worth calling a bound.
constexpr uint32_t least_turns = 2;
constexpr size_t most_dead_ends = 32;
constexpr size_t most_causes = 4;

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
    const symbolic::Message message = message_for(theory_.store, obligation_.call(referee_.step));
    for (State& state : starts) explorer_.start(std::move(state), message);
    explore();
    settle_questions();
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
        }
        if (explorer_.failure()) return note_trouble(*explorer_.failure(), explorer_.most_forks());
        if (explorer_.paused().empty()) return;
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

bool Search::is_deep_enough() const {
    if (!reached_) return false;
    const uint32_t turns = turns_in(explorer_.most_forks());
    if (effort_.loop_turns) return turns >= *effort_.loop_turns;
    const Clock::duration allowed =
        std::min<Clock::duration>((limits_.deadline - began_) / loop_share, longest_unrolling);
    return turns >= default_loop_turns || (turns >= least_turns && Clock::now() - began_ > allowed);
}

bool Search::matters(const Ending& ending) const {
    if (is_success(ending)) return !reached_;
    return ending.stop->kind != Kind::unknown || !findings_.doubt;
}

void Search::take(Ending ending) {
    if (companion != nullptr) companion->offer(theory_.store, {}, ending.state);
    if (ending.stop && ending.stop->kind == Kind::discarded) {
        if (!reached_ && dead_ends_.size() < most_dead_ends)
            dead_ends_.push_back(std::move(ending));
        return;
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
    if (!reached_ && dead_ends_.size() < most_dead_ends) dead_ends_.push_back(std::move(ending));
}

std::optional<std::string> Search::settle(Question& question, const solve::Limits& limits) {
    if (companion != nullptr) companion->suggest_witness(theory_.store, question.ending.state);
    const solve::Answer answer = question.ending.state.path.check(theory_, limits);
    if (answer.status == Status::Unknown) return answer.reason;
    if (answer.status == Status::Sat) record(question);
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
    const auto longest = std::chrono::duration_cast<Clock::duration>(
        std::chrono::duration<double>(effort_.query_seconds.value_or(longest_timeout)));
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
    if (trouble_) {
        // The rounds before the trouble were explored in full.
        const uint32_t whole = trouble_->round - 1;
        const bool is_bound = turns_in(whole) >= least_turns && reached_ && *reached_ <= whole;
        is_bound ? add_loop_bounds(whole) : doubt(trouble_->reason);
    } else if (stopped_) {
        add_loop_bounds(*stopped_);
    }
    if (reached_) return;
    if (unreached_) doubt(*unreached_);
    if (!findings_.bounds.empty()) doubt("no run reaches the end within the bounds");
    if (!findings_.doubt) findings_.dead_end = explain_dead_end();
}

std::string Search::explain_dead_end() {
    std::vector<std::string> causes;
    for (auto& [state, stop] : dead_ends_) {
        if (causes.size() == most_causes) break;
        const auto answer = state.path.check(theory_, symbolic::within(limits_, first_budget));
        if (answer.status == Status::Unsat) continue;
        const project::Project& project = *obligation_.start->project;
        std::string cause =
            stop ? stop->reason + place_of(state.machine)
                 : "it reverts with " + describe_revert(theory_.store, project, state);
        if (!std::ranges::contains(causes, cause)) causes.push_back(std::move(cause));
    }
    const project::Function* function = obligation_.call(referee_.step).function;
    std::string text = "no run reaches the end of ";
    text += function == nullptr ? "the constructor" : function->name;
    for (const std::string& cause : causes)
        text += (&cause == causes.data() ? ": " : ", or ") + cause;
    return text;
}

/// A frame that has no code yet, such as a cheatcode's, is placed at its call.
std::string Search::place_of(const symbolic::Machine& machine) {
    const bool is_callee = !machine.frame.code && machine.waiting;
    const symbolic::Frame& frame = is_callee ? machine.waiting->frame : machine.frame;
    if (!frame.code) return "";
    auto line = referee_.locator.line_at(frame.code->bytes(), frame.pc);
    // The compiler's own routines have no line, but the place that they return to does.
    for (size_t i = frame.height; !line && i-- > 0;) {
        if (!frame.code->may_be_return_address(theory_.store, frame.stack[i])) continue;
        line = referee_.locator.line_at(frame.code->bytes(),
                                        theory_.store.value(frame.stack[i]).low());
    }
    return at_place(line);
}

void Search::add_bound(Bound bound) {
    if (!std::ranges::contains(findings_.bounds, bound.what, &Bound::what)) {
        findings_.bounds.push_back(std::move(bound));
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
