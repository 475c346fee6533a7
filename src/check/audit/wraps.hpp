// Whether a word that the code computed is the number that the same steps give without wrapping.
//
// This reads the word's term, and not the source: a cast often has no instruction of its own, and
// checked arithmetic passes because its path rules the wrap out.
#pragma once

#include <map>
#include <optional>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

class Wraps {
public:
    /// For a symbolic run.
    Wraps(Survey& survey, Scene& scene);

    /// That a value of this type, which is stored or paid, has not wrapped on its way. With no
    /// type, it may be signed or not.
    Term is_exact(Term word, std::optional<bool> is_signed, unsigned bits = 256);

    /// Whether any arithmetic or cast was met, and the widths to which something was cut.
    bool has_arithmetic = false;
    std::set<unsigned> cuts;
    /// The places on the stack of the numbers that a loop carries. They were taken to be exact and
    /// not negative, which must be shown at each gap.
    std::set<size_t> carried;

private:
    struct Number {
        Wide value;
        bool may_be_negative = false;
    };

    Number number_of(Term word);
    Number compute(Term word);
    Number slice(Term word);
    /// The narrower word whose sign this one extends, if it does.
    std::optional<Term> extended_in(Term word);
    bool is_typed(Term word);
    Number product(Term word, Term a, Term b);
    Number leaf(Term word, bool is_signed, unsigned bits = 256);
    /// Demands that an operand is exact, where the operation is not one of a ring.
    void demand(Term word, std::optional<bool> is_signed, unsigned bits = 256);
    const Variable* variable_at(Term read, unsigned bit);
    [[nodiscard]] bool is_number(Term word) const;

    Survey& survey_;
    Scene& scene_;
    term::Store& store_;
    contract::Arithmetic& integers_;
    /// The inputs that are numbers, and whether each is signed.
    std::map<Term, bool> inputs_;
    std::map<Term, Number> known_;
    Term holds_ = term::one;
    unsigned depth_ = 0;
};

}  // namespace assay::check::properties
