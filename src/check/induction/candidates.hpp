// Guesses at what else is true of every reachable state. Nothing rests on a guess until it is
// proved.
#pragma once

#include "check/induction/houdini.hpp"

namespace assay::check {

class Candidates {
public:
    /// Picks the parts of the state that bear on the goal, the nearest first.
    Candidates(symbolic::Theory& theory, Abstraction& abstraction, const Ghosts& ghosts,
               const Transitions& moves, Term any_key, Term goal);

    /// Bounds, orders and sums among them, and the conditions that the code tests.
    std::vector<Term> relations();
    /// The same, where they hold only in some phase of the contract.
    std::vector<Term> implications();

private:
    struct Quantity {
        Term value;
        /// When the value means anything.
        Term is_known = term::one;
        bool is_entry = false;
    };

    bool is_about_state(Term term);
    void gather(std::span<const Term> terms);
    void gather_slot(const Abstraction::Storage& storage, Term slot);
    std::vector<Term> entries_like(Term pattern);
    void gather_comparison(Term comparison);
    void add(Quantity quantity);
    std::vector<const Quantity*> numbers(size_t most) const;
    void relate(std::span<const Quantity* const> pairs, size_t most_in_sums,
                std::vector<Term>& out);

    symbolic::Theory& theory_;
    term::Store& store_;
    Abstraction& abstraction_;
    const Ghosts& ghosts_;
    Term any_key_;
    symbolic::Reasoner nothing_known_;
    Moment start_;

    std::vector<Quantity> quantities_;
    /// Conditions on the state alone.
    std::vector<Term> atoms_;
    /// What the code compares things with.
    std::vector<Term> limits_;
};

}  // namespace assay::check
