// The top of the ladder. Z3's engines, case splits and the local search take turns on one thread,
// in time slices that double, each with a new seed: on hard arithmetic a restart often wins.
#pragma once

#include <functional>
#include <memory>

#include "solve/docket.hpp"
#include "solve/plan.hpp"
#include "solve/solver.hpp"

namespace assay::solve {

class Race;
class Smt;
struct Script;

/// Independent conditions that the cheaper rungs have left open.
struct Problem {
    const Circuit& circuit;
    const Bounds& bounds;
    const term::Model& start;
    unsigned splits;
    /// Decides the same conditions, given that a term has a value.
    std::function<Answer(term::Term, const Word&, const Limits&)> solve_case;
    /// Gains whoever shows that they cannot hold.
    Vouchers& vouchers;
};

class Portfolio {
public:
    explicit Portfolio(Statistics& statistics);
    Portfolio(const Portfolio&) = delete;
    Portfolio& operator=(const Portfolio&) = delete;
    Portfolio(Portfolio&&) = delete;
    Portfolio& operator=(Portfolio&&) = delete;
    ~Portfolio();

    Answer solve(const Problem& problem, const Limits& limits);

private:
    Answer take_turns(const Problem& problem, Race& race, const Limits& limits);
    Answer take_turn(const Problem& problem, const Turn& turn, Cases& cases, unsigned round,
                     const Limits& slice);
    std::vector<Script> write_scripts(const Problem& problem);
    Smt& smt();
    Answer ask_z3(const Problem& problem, Engine engine, unsigned seed, const Limits& limits);

    Statistics& statistics_;
    std::unique_ptr<Smt> smt_;
    unsigned uses_ = 0;
};

}  // namespace assay::solve
