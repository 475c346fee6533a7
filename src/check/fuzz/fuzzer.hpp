// A coverage-guided fuzzer on the concrete EVM. A single test is a system that has no moves.
// It can only ever find a counterexample: that it finds none shows nothing.
#pragma once

#include <memory>

#include "check/fuzz/trial.hpp"

namespace assay::check {

/// Some moves, and the inputs of the start and of each in turn. Those of the claim may follow.
struct Seed {
    std::vector<Invocation> moves;
    std::vector<Given> inputs;
};

class Fuzzer {
public:
    Fuzzer(const System& system, uint64_t seed, const solve::Limits& limits);

    void add(const Seed& seed);
    /// Makes about that many more calls, unless it is done first.
    void run(uint64_t more_calls);

    [[nodiscard]] bool is_done() const { return counterexample || is_stuck_ || limits_.reached(); }
    [[nodiscard]] uint64_t calls() const { return calls_; }

    /// Shrunk, and confirmed by a replay.
    std::optional<Counterexample> counterexample;
    /// The inputs of new runs in which a single test got to its end.
    std::vector<std::vector<Given>> passes;

private:
    bool has_fresh_run();
    Trial next_trial();
    void mutate_moves(std::vector<Trial::Step>& moves);
    void mark_victim(Trial::Step& step);
    void attempt(Trial trial, bool is_traced, std::span<const Given> spare);
    void report(Trial trial);

    const solve::Limits& limits_;
    Repertoire repertoire_;
    Mutator mutator_;
    Feedback feedback_;
    std::unique_ptr<TrialRun> run_;

    std::vector<Trial> corpus_;
    /// Those that only brought a comparison closer. They are many, and would crowd out the others.
    std::vector<Trial> approaches_;
    uint64_t calls_ = 0;
    uint64_t calls_at_news_ = 0;
    unsigned false_alarms_ = 0;
    bool is_stuck_ = false;
};

}  // namespace assay::check
