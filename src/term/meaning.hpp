// What each operation means on constants. Everything else in this layer is checked against it.
#pragma once

#include "base/word.hpp"
#include "term/term.hpp"

namespace assay::term {

/// The word whose low `count` bits are set; all ones from 256 up.
constexpr Word low_mask(uint64_t count) { return (Word{1} << count) - 1; }

constexpr Word from_bool(bool value) { return value ? 1 : 0; }

inline constexpr Word sign_bit = Word{1} << 255;

Word compute(Op op, const Word& a, const Word& b, const Word& c);

}  // namespace assay::term
