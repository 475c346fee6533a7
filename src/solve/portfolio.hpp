// The top of the ladder. Z3's engines and the local search take turns on one thread, with time
// slices that double, and the engine best suited to the query has the first and longest turn.
#pragma once

#include <memory>

#include "solve/bounds.hpp"
#include "solve/solver.hpp"

namespace assay::solve {

class Smt;

class Portfolio {
public:
    explicit Portfolio(Statistics& statistics);
    Portfolio(const Portfolio&) = delete;
    Portfolio& operator=(const Portfolio&) = delete;
    Portfolio(Portfolio&&) = delete;
    Portfolio& operator=(Portfolio&&) = delete;
    ~Portfolio();

    /// A model agrees with `start` on all that the circuit does not mention.
    Answer solve(const Circuit& circuit, const Bounds& bounds, const term::Model& start,
                 const Limits& limits);

private:
    Answer take_turns(const Circuit& circuit, const Bounds& bounds, const term::Model& start,
                      const Limits& limits);

    Statistics& statistics_;
    std::unique_ptr<Smt> smt_;
    unsigned uses_ = 0;
};

}  // namespace assay::solve
