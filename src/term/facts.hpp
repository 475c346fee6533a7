// Ranges and known bits: what is true of a term's value under every model.
#pragma once

#include <optional>

#include "term/meaning.hpp"

namespace assay::term {

struct Facts {
    Word min;
    Word max = ~Word{};
    Word must;           ///< Bits that are set in every value.
    Word may = ~Word{};  ///< Bits that are set in some value, for all that is known.

    static Facts exactly(const Word& value) { return {value, value, value, value}; }
    static Facts between(const Word& low, const Word& high);
    static Facts of_width(unsigned bits) { return {0, low_mask(bits), 0, low_mask(bits)}; }

    [[nodiscard]] bool is_exact() const { return min == max; }
    [[nodiscard]] bool is_boolean() const { return max <= Word{1}; }
    [[nodiscard]] bool admits(const Word& value) const;
    /// `value` if it is admitted, otherwise some value that is. For facts made by `between`.
    [[nodiscard]] Word confine(const Word& value) const;

    friend bool operator==(const Facts&, const Facts&) = default;
};

/// What follows from both, or nothing when they are seen to contradict each other.
std::optional<Facts> meet(const Facts& a, const Facts& b);

/// The facts of an operation, given those of its operands.
Facts infer(Op op, const Facts& a, const Facts& b, const Facts& c);

}  // namespace assay::term
