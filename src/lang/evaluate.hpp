// What an expression is worth on concrete values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/expression.hpp"
#include "project/abi.hpp"

namespace assay::lang {

/// What an expression reads. Each member throws InputError unless it is overridden, so give those
/// that your Scope can lead to. `is_old` asks for the state on entry.
class Environment {
public:
    virtual ~Environment() = default;

    /// Any variable but a `state` or `bound` one, as the ABI has it. Nothing makes it undefined.
    virtual std::optional<project::AbiValue> value(const Variable& variable, bool is_old);
    /// As the opcode gives it, but the selector as a number below 2^32.
    virtual Word context(Context which, bool is_old);
    /// `location` is `storage` or `transient`.
    virtual Word load(Location location, const Word& slot, bool is_old);
    virtual Word balance(const Address& account, bool is_old);
    virtual Word code_size(const Address& account, bool is_old);
    /// For `sum`: every key, as it is hashed, at which the mapping at `slot` may not be zero. It
    /// may have repeats, and keys that are not of the mapping's type.
    virtual std::vector<Word> keys(const Word& slot);
    /// For `forall`: the words, as the ABI has them, that are worth trying. The evaluator adds the
    /// ends of the type, the indices of arrays and the body's constants. None by default.
    virtual std::vector<Word> witnesses(const Type& type);
};

struct Evaluation {
    /// Nothing when it is undefined.
    std::optional<Integer> value;
    /// Why it is undefined: "`a / b` divides by zero".
    std::string fault;
    /// Whether it rests on a `forall` that held for the values tried, which were not all.
    bool is_sampled = false;
    /// The bound variables at which a `forall` last failed.
    std::vector<std::pair<std::string, Integer>> witnesses;

    [[nodiscard]] bool holds() const { return value && *value != 0; }
};

/// Of a scalar. Throws InputError when a number outgrows `most_integer_bits`, or the work a limit.
Evaluation evaluate(const Expr& expression, Environment& environment);

/// Where a variable, or a part of one, starts in storage.
struct StoragePlace {
    Word slot;
    unsigned offset = 0;
};

/// Of an expression that `is_stored()`. Nothing when it is undefined.
std::optional<StoragePlace> locate(const Expr& place, Environment& environment);

}  // namespace assay::lang
