#include "check/fuzz/fuzzer.hpp"

#include "check/fuzz/shrink.hpp"

namespace assay::check {
namespace {

/// Cheatcodes keep every constant that they see, so the machine is made anew now and then.
constexpr uint64_t calls_of_one_run = 5000;
/// Tracing is several times slower than not, so its share falls while nothing new turns up.
constexpr uint64_t calls_until_stale = 1000;
constexpr uint64_t least_traced_share = 64;
constexpr size_t most_moves = 128;
constexpr size_t most_trials = 1024;
constexpr size_t newest_trials = 4;
constexpr unsigned most_false_alarms = 8;

}  // namespace

Fuzzer::Fuzzer(const System& system, uint64_t seed, const solve::Limits& limits)
    : limits_(limits), repertoire_(system), mutator_(seed) {}

bool Fuzzer::has_fresh_run() {
    if (!is_done() && (!run_ || run_->calls > calls_of_one_run)) {
        run_ = std::make_unique<TrialRun>(repertoire_, mutator_, limits_);
        is_stuck_ = !run_->set_up();
    }
    return !is_done();
}

void Fuzzer::add(const Seed& seed) {
    if (!has_fresh_run()) return;
    Trial trial;
    for (const Invocation& move : seed.moves) {
        const auto call = repertoire_.find_move(move);
        if (!call) return;
        trial.moves.push_back({.call = call});
    }
    attempt(std::move(trial), true, seed.inputs);
}

void Fuzzer::run(uint64_t more_calls) {
    for (const uint64_t last = calls_ + more_calls; calls_ < last && has_fresh_run();) {
        const uint64_t staleness = 1 + ((calls_ - calls_at_news_) / calls_until_stale);
        attempt(next_trial(), mutator_.one_in(std::min(staleness, least_traced_share)), {});
    }
}

void Fuzzer::mark_victim(Trial::Step& step) {
    if (step.inputs.empty()) return;
    // A move's first input is its sender and time, which matter less often than its arguments.
    size_t victim = mutator_.below(step.inputs.size());
    if (victim == 0) victim = mutator_.below(step.inputs.size());
    step.victim = step.inputs[victim].bytes.empty() ? 0 : victim;
}

void Fuzzer::mutate_moves(std::vector<Trial::Step>& moves) {
    const auto place = [&] {
        return moves.begin() + static_cast<ptrdiff_t>(mutator_.below(moves.size()));
    };
    for (uint64_t changes = 1 + mutator_.below(3); changes > 0 && !moves.empty(); --changes) {
        switch (mutator_.below(8)) {
            case 0: moves.erase(place()); break;
            case 1: moves.insert(place(), Trial::Step{}); break;
            case 2: {
                const Trial::Step step = mutator_.pick(moves);
                moves.insert(moves.end(), 1 + mutator_.below(1 + mutator_.below(8)), step);
                break;
            }
            case 3: {
                const Trial& other = mutator_.pick(corpus_);
                moves.insert_range(place(), other.moves);
                break;
            }
            case 4: mark_victim(moves.back()); break;
            default: mark_victim(*place());
        }
    }
}

Trial Fuzzer::next_trial() {
    Trial trial;
    if (!corpus_.empty() && !mutator_.one_in(8)) {
        const std::span kept = !approaches_.empty() && mutator_.one_in(3) ? approaches_ : corpus_;
        const size_t choice = mutator_.one_in(2) ? newest_trials : kept.size();
        trial = mutator_.pick(kept.last(std::min(choice, kept.size())));
        mutate_moves(trial.moves);
        if (!trial.start.empty() && mutator_.one_in(3)) {
            mark_victim(trial.start[mutator_.below(trial.start.size())]);
        }
        mark_victim(trial.claim);
    }
    if (!repertoire_.system.moves.empty()) {
        const size_t more = 1 + mutator_.below(mutator_.one_in(4) ? 32 : 4);
        trial.moves.resize(std::min(trial.moves.size() + more, most_moves));
    }
    return trial;
}

void Fuzzer::attempt(Trial trial, bool is_traced, std::span<const Given> spare) {
    const uint64_t before = run_->calls;
    const TrialRun::Ending ending = run_->run(trial, is_traced ? &feedback_ : nullptr, spare);
    calls_ += std::max<uint64_t>(run_->calls - before, 1);
    if (ending == TrialRun::Ending::fails) return report(std::move(trial));
    if (run_->news == News::none) return;
    calls_at_news_ = calls_;
    if (ending == TrialRun::Ending::passes && repertoire_.system.moves.empty()) {
        passes.push_back(run_->inputs_of(trial));
    }
    std::vector<Trial>& kept = run_->news == News::new_ground ? corpus_ : approaches_;
    if (kept.size() == most_trials) kept.erase(kept.begin());
    kept.push_back(std::move(trial));
}

void Fuzzer::report(Trial trial) {
    trial = shrink(*run_, std::move(trial), limits_);
    if (run_->run(trial, nullptr) == TrialRun::Ending::fails) counterexample = run_->confirm(trial);
    if (!counterexample && ++false_alarms_ == most_false_alarms) is_stuck_ = true;
}

}  // namespace assay::check
