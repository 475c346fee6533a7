// The unbounded integers on which clauses compute.
#pragma once

#include <gmpxx.h>

#include "base/word.hpp"

namespace assay::lang {

using Integer = mpz_class;

/// No number in an expression may need more bits than this.
inline constexpr size_t most_integer_bits = size_t{1} << 16U;

Integer to_integer(const Word& word);
/// Modulo 2^256, so a negative number is in two's complement.
Word wrap_to_word(const Integer& number);
Integer power_of_two(size_t exponent);

}  // namespace assay::lang
