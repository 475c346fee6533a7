// The verdict on one door. Paths are followed among callees that may do anything, which can give a
// proof or a bound. A difference found there may not be real, so searches among real callees take
// turns with it, and only what the concrete EVM then shows is reported.
#include "check/equiv/decide.hpp"

#include "check/engine.hpp"
#include "check/equiv/differences.hpp"
#include "check/equiv/framing.hpp"
#include "check/equiv/fuzz.hpp"
#include "check/equiv/induction.hpp"
#include "check/equiv/unrolling.hpp"

namespace assay::check::equiv {
namespace {

using namespace std::chrono_literals;
using solve::Clock;
using solve::Status;
using symbolic::Stop;

/// A hard question waits for the end, so that it cannot hide an easy counterexample.
constexpr auto first_budget = 1s;
constexpr auto first_slice = 10ms;
constexpr auto first_induction = 1s;
constexpr auto longest_induction = 15s;
constexpr auto longest_unrolling = 15s;
constexpr unsigned least_turns = 2;
/// Past its first rounds, a search follows only so many paths, and so gets far into a loop.
constexpr unsigned full_rounds_of_search = 3;
constexpr size_t width_of_search = 4;
constexpr size_t most_questions = 4096;

Differences suspicions(Stepper& stepper, Pair& pair) try {
    return pair.stop ? Differences{term::one} : differences_in_outcomes(stepper, pair);
} catch (const Stop& stop) {
    if (stop.kind != Stop::Kind::infeasible) throw;
    return {};
}

Accept agreement_within(const solve::Limits& limits) {
    return [&limits](Stepper& stepper, Pair& pair) {
        return are_ruled_out(stepper.inputs, pair.path, suspicions(stepper, pair), limits);
    };
}

class Decider {
public:
    Decider(const Match& match, const Door& door)
        : match_(match),
          effort_(match.options.effort),
          limits_(limits_from_now(effort_)),
          inputs_(match),
          starts_(pairs_at(inputs_, door)),
          proof_(inputs_, Callees::any, limits_, starts_) {}

    Decision run(Result result) && {
        decision_.result = std::move(result);
        try {
            explore();
        } catch (const symbolic::OutOfTime&) {
            note_trouble("timed out", proof_.round());
        } catch (const Stop& stop) {
            note_trouble(stop.reason, proof_.round());
        }
        conclude();
        return std::move(decision_);
    }

private:
    struct Question {
        Pair pair;
        Term condition;
        unsigned round = 0;
        bool is_for_proof = false;
    };
    struct Trouble {
        std::string reason;
        unsigned round = 0;
    };

    [[nodiscard]] bool is_refuted() const { return decision_.result.counterexample.has_value(); }
    [[nodiscard]] bool is_decided() const { return is_refuted() || is_proved_; }
    [[nodiscard]] Clock::duration share_of_time(Clock::duration most) const {
        return std::min((limits_.deadline - began_) / 2, most);
    }

    /// Unrolling, induction and the searches take turns, each twice as long as its last.
    void explore() {
        unroll(proof_, Clock::time_point::max(), 1);
        const std::vector<Pair> paused(std::from_range, proof_.paused());
        const Clock::time_point end = Clock::now() + share_of_time(longest_unrolling);
        bool may_induct = true;
        for (Clock::duration slice = first_slice; !is_decided(); slice *= 2) {
            if (limits_.reached()) throw symbolic::OutOfTime{};
            const bool goes_on = !doubt_ && !proof_.is_finished() && !is_deep_enough(end);
            if (goes_on) {
                unroll(proof_, Clock::now() + slice,
                       effort_.loop_turns.value_or(default_loop_turns));
            }
            if (proof_.is_finished() && !doubt_) break;
            // No path of this round has needed another turn, so it may be the last.
            if (goes_on && !doubt_ && proof_.paused().empty() && slice > first_slice) continue;
            if (!proof_.is_finished()) fuzz(slice / 2);
            may_induct &= !doubt_ && !is_decided();
            if (may_induct) {
                const Clock::duration budget =
                    std::max<Clock::duration>(first_induction, 8 * slice);
                const bool is_due = slice == first_slice || budget > first_induction;
                if (is_due) may_induct = !induct(paused, {}, budget) && budget < longest_induction;
            }
            const bool is_as_asked = effort_.loop_turns && !doubt_ && !goes_on;
            const bool searches_on = search(slice) && Clock::now() < end && !is_as_asked;
            if (doubt_ && (slice >= first_induction || !searches_on)) try_framing();
            if (!goes_on && !searches_on && !may_induct) break;
        }
        if (!questions_.empty()) fuzz(first_induction);
        settle_questions();
    }

    [[nodiscard]] bool is_deep_enough(Clock::time_point end) const {
        if (effort_.loop_turns) return whole_rounds() >= *effort_.loop_turns;
        return whole_rounds() >= default_loop_turns ||
               (whole_rounds() >= least_turns && Clock::now() > end && !proof_.paused().empty());
    }

    void fuzz(Clock::duration slice) {
        if (is_decided() || !longest_) return;
        if (!fuzzer_) {
            auto seed = find_scenario(inputs_, *longest_, term::one,
                                      symbolic::within(limits_, first_budget));
            if (!seed) return;
            fuzzer_.emplace(match_, *std::move(seed));
        }
        if (const auto scenario = fuzzer_->run(std::min(Clock::now() + slice, limits_.deadline)))
            show(*scenario);
        decision_.result.fuzzed_calls = fuzzer_->calls();
    }

    [[nodiscard]] unsigned whole_rounds() const {
        return proof_.round() - (proof_.is_round_over() ? 0 : 1);
    }

    void unroll(Unrolling& paths, Clock::time_point until, unsigned last_round) {
        const bool is_for_proof = &paths == &proof_;
        while (!is_refuted() && !(is_for_proof && doubt_)) {
            if (std::optional<Pair> pair = paths.next(until)) {
                examine(paths, *std::move(pair));
            } else if (!paths.is_round_over() || paths.is_finished() ||
                       paths.round() >= last_round) {
                return;
            } else {
                const bool is_narrow = !is_for_proof && paths.round() >= full_rounds_of_search;
                paths.start_next_round(is_narrow ? width_of_search : SIZE_MAX);
            }
        }
    }

    /// Says whether there is more to search.
    bool search(Clock::duration slice) {
        bool has_more = false;
        for (const Callees callees : {Callees::plain, Callees::meddling}) {
            if (is_decided() || (callees == Callees::meddling && !proof_.stepper.has_met_callee))
                break;
            auto& paths =
                searches_.try_emplace(callees, inputs_, callees, limits_, starts_).first->second;
            const unsigned last_round = 4 * default_loop_turns;
            unroll(paths, Clock::now() + slice, last_round);
            has_more |= !paths.is_finished() && paths.round() < last_round;
        }
        return has_more;
    }

    /// Says whether it came to an end in time.
    bool induct(std::span<const Pair> paused, const std::function<Kept(Pair&)>& find_kept,
                Clock::duration budget) {
        const solve::Limits limits = symbolic::within(limits_, share_of_time(budget));
        const Accept agree = agreement_within(limits);
        is_proved_ = prove_by_induction(inputs_, limits, starts_, paused, agree, find_kept);
        return is_proved_ || !limits.reached();
    }

    /// The difference may need a callee to change a slot that no function can.
    void try_framing() {
        if (is_decided() || !proof_.stepper.has_met_callee || std::exchange(has_framed_, true))
            return;
        const solve::Limits limits = symbolic::within(limits_, share_of_time(longest_induction));
        induct({}, [&](Pair& pair) { return find_kept(inputs_, pair, limits); }, longest_induction);
    }

    void examine(Unrolling& paths, Pair pair) {
        const bool is_for_proof = &paths == &proof_;
        if (pair.stop && !is_for_proof) return;
        if (is_for_proof && !pair.stop) consider_as_sample(pair);
        for (const Term condition : suspicions(paths.stepper, pair)) {
            Question question{pair, condition, paths.round(), is_for_proof};
            if (!ask(question, symbolic::within(limits_, first_budget))) {
                if (questions_.size() == most_questions)
                    symbolic::unsupported("so many hard questions");
                questions_.push_back(std::move(question));
            }
            if (is_refuted()) return;
        }
    }

    /// Says whether the solver had an answer.
    bool ask(const Question& question, const solve::Limits& limits) {
        const Pair& pair = question.pair;
        if (pair.path.recall(inputs_.store, question.condition) == term::zero) return true;
        std::vector<Term> query = pair.path.conditions;
        query.push_back(question.condition);
        const solve::Answer answer = inputs_.solve(query, pair.path.witness, limits);
        last_reason_ = answer.reason;
        if (answer.status != Status::Sat) return answer.status == Status::Unsat;
        if (!pair.stop) {
            const std::string obstacle = confirm(pair, question.condition);
            if (question.is_for_proof && !doubt_) doubt_ = "the two may differ, but " + obstacle;
        } else if (pair.stop->kind == Stop::Kind::too_long) {
            if (std::ranges::contains(bounds_, pair.stop->reason, &Bound::what)) return true;
            bounds_.push_back(
                {pair.stop->reason, pair.stop->limit, "--length", effort_.length.has_value()});
        } else {
            note_trouble(pair.stop->reason, 0);
        }
        return true;
    }

    /// Says why it could not.
    std::string confirm(const Pair& pair, Term condition) {
        const auto scenario =
            find_scenario(inputs_, pair, condition, symbolic::within(limits_, 10s));
        return scenario ? show(*scenario) : scenario.error();
    }

    std::string show(const Scenario& scenario) {
        const auto observations = play(match_, scenario);
        if (!observations) return "the run that would show it is too long";
        if (!differ(*observations))
            return "no real callee and input were found that show it on the EVM";
        Counterexample found = describe(match_, scenario, *observations);
        if (match_.options.on_forge_test) {
            const auto test = forge_test(scenario, *observations, found.failure);
            if (test) decision_.forge_test = *test;
            if (!test) found.why_no_rerun = test.error();
        }
        decision_.result.counterexample = std::move(found);
        return {};
    }

    /// Each pass shares the time that is left among the questions that are.
    void settle_questions() {
        while (!questions_.empty() && !is_decided() && !limits_.reached()) {
            std::vector<Question> open = std::exchange(questions_, {});
            for (size_t i = 0; i < open.size() && !is_decided(); ++i) {
                const auto share =
                    (limits_.deadline - Clock::now()) / std::ssize(std::span(open).subspan(i));
                const solve::Limits limits = symbolic::within(limits_, share);
                if (ask(open[i], limits)) continue;
                if (limits.reached() && !limits_.reached()) {
                    questions_.push_back(std::move(open[i]));
                } else if (open[i].is_for_proof) {
                    note_trouble(last_reason_, open[i].round);
                }
            }
        }
    }

    void note_trouble(std::string reason, unsigned round) {
        if (!trouble_ || round < trouble_->round) trouble_ = {std::move(reason), round};
    }

    void consider_as_sample(const Pair& pair) {
        const auto rank = [](const Pair& some) {
            return std::pair(!some.sides[0].has_failed(), some.path.conditions.size());
        };
        if (pair.path.standing != Path::Standing::witnessed) return;
        if (!longest_ || rank(pair) > rank(*longest_)) longest_ = pair;
    }

    void measure_gas() {
        const auto scenario =
            find_scenario(inputs_, *longest_, term::one, symbolic::within(limits_, 2s));
        const auto observations = scenario ? play(match_, *scenario) : std::nullopt;
        if (observations)
            decision_.gas = {(*observations)[0].gas_used, (*observations)[1].gas_used};
    }

    void conclude() {
        Result& result = decision_.result;
        if (is_refuted()) {
            result.verdict = Verdict::refuted;
            return;
        }
        for (const Question& question : questions_) {
            if (question.is_for_proof) note_trouble("the solver ran out of time", question.round);
        }
        const unsigned turns =
            trouble_ ? std::min(std::max(trouble_->round, 1U) - 1, whole_rounds()) : whole_rounds();
        if (!is_proved_ && (doubt_ || (trouble_ && turns < least_turns))) {
            result.reason = doubt_ ? *doubt_ : trouble_->reason;
            return;
        }
        if (!is_proved_ && (trouble_ || !proof_.is_finished())) {
            const bool is_stated = effort_.loop_turns && turns >= *effort_.loop_turns;
            bounds_.push_back({"loop turns", turns, "--loop", is_stated});
        }
        if (!is_proved_) result.bounds = bounds_;
        result.verdict = result.bounds.empty() ? Verdict::proved : Verdict::bounded;
        inputs_.assumptions.insert_range(inputs_.theory.hashes.assumptions());
        result.assumptions.assign_range(inputs_.assumptions);
        decision_.reentry = inputs_.reentry;
        if (longest_ && match_.options.on_gas && result.verdict == Verdict::proved) measure_gas();
    }

    const Match& match_;
    const Effort& effort_;
    Clock::time_point began_ = Clock::now();
    solve::Limits limits_;
    Inputs inputs_;
    std::vector<Pair> starts_;
    Unrolling proof_;
    std::map<Callees, Unrolling> searches_;

    std::vector<Question> questions_;
    std::string last_reason_;
    /// Why a difference that the proof met could not be shown.
    std::optional<std::string> doubt_;
    /// The earliest round that was not explored in full.
    std::optional<Trouble> trouble_;
    std::vector<Bound> bounds_;
    bool is_proved_ = false;
    bool has_framed_ = false;
    /// The longest path that was seen to succeed, or else to revert.
    std::optional<Pair> longest_;
    std::optional<Fuzzer> fuzzer_;
    Decision decision_;
};

}  // namespace

Decision decide(const Match& match, const Door& door, Result result) {
    return Decider(match, door).run(std::move(result));
}

bool agree_without_the_ether(const Match& match, const Door& door) {
    Inputs inputs(match, Ether::may_be_spent);
    const solve::Limits limits = limits_from_now(match.options.effort);
    const std::vector<Pair> starts = pairs_at(inputs, door);
    const auto kept = [&](Pair& pair) { return find_kept(inputs, pair, limits); };
    return prove_by_induction(inputs, limits, starts, {}, agreement_within(limits), {}) ||
           prove_by_induction(inputs, limits, starts, {}, agreement_within(limits), kept);
}

}  // namespace assay::check::equiv
