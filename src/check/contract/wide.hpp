// Integers that never wrap, built from terms. One is the difference of two natural numbers, each a
// list of words, so that adding and subtracting need no cases on signs.
#pragma once

#include <vector>

#include "symbolic/reasoner.hpp"

namespace assay::check::contract {

using term::Term;

/// The lowest word comes first. Zero may have none.
using Limbs = std::vector<Term>;

struct Wide {
    Wide() = default;
    /// A word, read as unsigned.
    Wide(Term word) : plus{word} {}  // NOLINT(*-explicit-*)
    Wide(Limbs added, Limbs taken) : plus(std::move(added)), minus(std::move(taken)) {}

    Limbs plus;
    Limbs minus;
};

/// Where the path shows that a carry is zero, it is left out. So a formula that mirrors checked
/// arithmetic gets the very terms that the code has.
class Arithmetic {
public:
    explicit Arithmetic(symbolic::Reasoner& path) : path_(path), store_(path.store) {}

    /// A word whose low `bits` are read in two's complement.
    Wide from_signed(Term word, unsigned bits = 256);
    /// Modulo 2^256.
    Term low_word(const Wide& a);
    /// The same number, with at most one of its two parts not zero.
    Wide reduce(const Wide& a);
    /// Of a number that is not negative.
    Limbs natural(const Wide& a) { return difference(a.plus, a.minus); }

    Wide add(const Wide& a, const Wide& b);
    Wide subtract(const Wide& a, const Wide& b);
    static Wide negate(const Wide& a) { return {a.minus, a.plus}; }
    Wide multiply(const Wide& a, const Wide& b);
    Wide select(Term condition, const Wide& then, const Wide& otherwise);

    struct Division {
        Wide quotient;
        Wide remainder;
    };
    /// Rounds towards zero. By zero, it gives anything.
    Division divide(const Wide& a, const Wide& b);

    // These give 0 or 1.
    Term equal(const Wide& a, const Wide& b);
    Term less(const Wide& a, const Wide& b);
    Term at_most(const Wide& a, const Wide& b) { return store_.is_zero(less(b, a)); }

    /// What the fresh variables of a long division stand for. They can always be satisfied.
    std::vector<Term> definitions;

private:
    Term unless_ruled_out(Term condition);
    Limbs sum(const Limbs& a, const Limbs& b);
    /// For `a` no less than `b`.
    Limbs difference(const Limbs& a, const Limbs& b);
    Limbs product(const Limbs& a, const Limbs& b);
    Limbs choice(Term condition, const Limbs& a, const Limbs& b);
    Term is_below(const Limbs& a, const Limbs& b);
    Term is_same(const Limbs& a, const Limbs& b);
    std::pair<Limbs, Limbs> long_division(const Limbs& a, const Limbs& b);

    symbolic::Reasoner& path_;
    term::Store& store_;
};

}  // namespace assay::check::contract
