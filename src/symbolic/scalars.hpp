// The specification's Booleans and natural numbers. Either may be untracked: its value was not
// worked out, since only gas depends on it. Whatever does need such a value stops as unsupported.
#pragma once

#include <cstdint>

#include "base/natural.hpp"
#include "symbolic/reasoner.hpp"

namespace assay::symbolic {

class Bool {
public:
    Bool(bool value = false) : term_(value ? term::one : term::zero) {}  // NOLINT(*-explicit-*)
    /// The term is 0 or 1.
    Bool(term::Store& store, Term term) : store_(&store), term_(term) {}
    static Bool untracked();

    [[nodiscard]] bool is_tracked() const { return is_tracked_; }
    [[nodiscard]] bool is(bool value) const {
        return is_tracked_ && term_ == (value ? term::one : term::zero);
    }
    [[nodiscard]] Term term() const;

    friend Bool operator!(const Bool& a);
    friend Bool operator&&(const Bool& a, const Bool& b);
    friend Bool operator||(const Bool& a, const Bool& b) { return !(!a && !b); }

private:
    term::Store* store_ = nullptr;
    Term term_;
    bool is_tracked_ = true;
};

/// It never wraps: a result that might not fit in a word is untracked.
class Nat {
public:
    Nat() = default;
    Nat(Natural number) : value_(number.value) {}  // NOLINT(*-explicit-*)
    explicit Nat(const Word& value) : value_(value) {}
    Nat(term::Store& store, Term term);

    static Nat untracked() { return Nat{Kind::untracked}; }
    /// The gas of an unmetered frame. It exceeds any price, and so does any share of it.
    static Nat ample() { return Nat{Kind::ample}; }
    /// What GAS gave in an unmetered frame. As a limit on gas, it is no limit.
    static Nat gas_reading(term::Store& store, Term term);
    static Nat select(term::Store& store, const Bool& condition, const Nat& a, const Nat& b);

    [[nodiscard]] bool is_constant() const { return kind_ == Kind::constant; }
    [[nodiscard]] bool is_ample() const { return kind_ == Kind::ample; }
    /// Of a constant.
    [[nodiscard]] const Word& value() const { return value_; }
    [[nodiscard]] Term term(term::Store& store) const;
    [[nodiscard]] bool is_same_as(const Nat& other) const;

    friend Nat operator+(const Nat& a, const Nat& b);
    friend Nat operator-(const Nat& a, const Nat& b);
    friend Nat operator*(const Nat& a, const Nat& b);
    friend Nat operator/(const Nat& a, const Nat& b);
    friend Nat operator%(const Nat& a, const Nat& b);
    friend Nat min(const Nat& a, const Nat& b);
    friend Nat max(const Nat& a, const Nat& b);

    friend Bool operator==(const Nat& a, const Nat& b);
    friend Bool operator<(const Nat& a, const Nat& b);
    friend Bool operator!=(const Nat& a, const Nat& b) { return !(a == b); }
    friend Bool operator>(const Nat& a, const Nat& b) { return b < a; }
    friend Bool operator<=(const Nat& a, const Nat& b) { return !(b < a); }
    friend Bool operator>=(const Nat& a, const Nat& b) { return !(a < b); }

private:
    enum class Kind : uint8_t { constant, symbolic, gas_reading, ample, untracked };

    explicit Nat(Kind kind) : kind_(kind) {}
    [[nodiscard]] bool is_exact() const { return kind_ < Kind::ample; }
    [[nodiscard]] Word greatest() const;
    static Nat apply(term::Op op, const Nat& a, const Nat& b);
    static Nat choose(const Bool& condition, const Nat& a, const Nat& b);

    Word value_;
    term::Store* store_ = nullptr;
    Term term_;
    Kind kind_ = Kind::constant;
};

/// The gas with which a concrete run stands in for an unmetered one. It cannot buy 2^32 bytes.
inline constexpr uint64_t ample_gas = uint64_t{1} << 36U;

}  // namespace assay::symbolic
