// Decides whether conditions can hold together, by the cheapest means that works.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solve/limits.hpp"
#include "term/model.hpp"

namespace assay::solve {

using Witness = std::shared_ptr<const term::Model>;

enum class Status : uint8_t { Sat, Unsat, Unknown };

struct Answer {
    Status status = Status::Unknown;
    Witness model;       ///< With Sat: evaluated against every condition and lemma.
    std::string reason;  ///< With Unknown.
};

/// Lemmas on demand. It is shown each candidate model with the applications that the query holds,
/// and appends lemmas: conditions true on every path. The model is kept if it satisfies them all,
/// so it is enough to append those that it breaks. It may build terms, but not call the solver.
using Refiner =
    std::function<void(const term::Model& candidate, std::span<const term::Term> applications,
                       std::vector<term::Term>& lemmas)>;

/// How queries were settled.
struct Statistics {
    uint64_t queries = 0;
    uint64_t by_witness = 0;
    uint64_t by_cache = 0;
    uint64_t by_propagation = 0;
    uint64_t by_guessing = 0;
    uint64_t integer_calls = 0;
    uint64_t bit_vector_calls = 0;
    uint64_t refinements = 0;
    uint64_t unknown = 0;
    Clock::duration time{};
    Clock::duration z3_time{};
};

/// One for each store, on the store's thread. Z3 is started only if a query needs it.
class Solver {
public:
    explicit Solver(term::Store& store);
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    Solver(Solver&&) = delete;
    Solver& operator=(Solver&&) = delete;
    ~Solver();

    /// Can all `conditions` be non-zero at once? `hint` may be any model, or null; the search
    /// starts from it, and skips each independent group of conditions that it satisfies.
    Answer check(std::span<const term::Term> conditions, const Witness& hint = nullptr,
                 const Limits& limits = {});

    void add_refiner(Refiner refiner);

    [[nodiscard]] const Statistics& statistics() const;

private:
    class Ladder;
    std::unique_ptr<Ladder> ladder_;
};

}  // namespace assay::solve
