// Ghost sums: variables that stand for the sum of all the entries of a mapping.
#pragma once

#include "check/induction/abstraction.hpp"

namespace assay::check {

struct GhostSum {
    const Abstraction::Storage* storage = nullptr;
    Term pattern;
    Field field;
    Term total;
    /// False from the moment that the sum overflows, or a write may or may not be to an entry.
    Term is_known;
};

class Ghosts {
public:
    /// One for each field of a mapping's entries that moves write.
    Ghosts(symbolic::Theory& theory, Abstraction& abstraction);

    [[nodiscard]] const std::vector<GhostSum>& sums() const { return sums_; }

    void define_at_start(Moment& start);
    /// Gives the sums their values after a move.
    void define_after(Moment& after);
    /// That no sum is less than the entries which the move writes or the terms read, together.
    std::vector<Term> facts_before(Moment& after, std::span<const Term> terms);

private:
    /// The slots of entries that were written. Nothing if some write may or may not be to one.
    std::optional<std::vector<Term>> written_entries(const GhostSum& sum, Moment& moment);
    /// A value, or zero if the last slot is one of those before it.
    Term unless_repeated(Moment& moment, std::span<const Term> slots, Term value);
    Term take_out(const GhostSum& sum, Moment& after, std::span<const Term> slots,
                  std::vector<Term>& facts);
    void put_in(const GhostSum& sum, Moment& moment, std::span<const Term> slots, Term total,
                Term is_known);

    symbolic::Theory& theory_;
    term::Store& store_;
    Abstraction& abstraction_;
    std::vector<GhostSum> sums_;
};

}  // namespace assay::check
