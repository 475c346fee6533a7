// Chooses, from the operations in a query, which methods to try on it and for how long.
#pragma once

#include <optional>
#include <vector>

#include "solve/bounds.hpp"
#include "solve/limits.hpp"

namespace assay::solve {

enum class Engine : uint8_t {
    Linear,     ///< Integers, on one solver that is kept between queries.
    Nonlinear,  ///< Integers, on a fresh solver.
    Algebraic,  ///< Integers, by cylindrical decomposition.
    BitBlast,
};

enum class Method : uint8_t { Z3, Cases, Enumeration };

struct Turn {
    Method method = Method::Z3;
    Engine engine = Engine::Linear;
    Clock::duration slice;  ///< Doubles with each round.
    unsigned first_round = 0;
};

/// A term with few possible values, each of which makes the query simpler.
struct Cases {
    term::Term term;
    std::vector<Word> values;
};

struct Plan {
    std::vector<Turn> turns;
    Cases cases;
};

/// Bounds the depth of the ladder's recursion.
inline constexpr unsigned max_splits = 24;

/// `splits` is the number of times that terms were fixed on the way to this query.
Plan make_plan(const Circuit& circuit, const Bounds& bounds, unsigned splits);

}  // namespace assay::solve
