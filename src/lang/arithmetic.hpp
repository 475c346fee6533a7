// What the operators of expressions do to integers.
#pragma once

#include <optional>

#include "base/error.hpp"
#include "lang/expression.hpp"

namespace assay::lang {

/// A result would outgrow `most_integer_bits`.
class NumberTooLarge : public InputError {
public:
    using InputError::InputError;
};

/// A strict binary operator. Nothing where it is undefined. Throws NumberTooLarge.
std::optional<Integer> apply(Expr::Kind operation, const Integer& a, const Integer& b);

/// Throws NumberTooLarge unless both of its parts are small enough.
mpq_class within_limit(mpq_class fraction);

/// What `cast` gives.
std::optional<Integer> convert(const Type& type, const Integer& value);

/// Whether a scalar type has that value.
bool fits(const Type& type, const Integer& value);
/// Whether it has all the values of another.
bool holds(const Type& wide, const Type& narrow);

}  // namespace assay::lang
