#include "symbolic/scalars.hpp"

#include "symbolic/stop.hpp"
#include "term/model.hpp"

namespace assay::symbolic {

using term::Op;

Bool Bool::untracked() {
    Bool result;
    result.is_tracked_ = false;
    return result;
}

Term Bool::term() const {
    if (!is_tracked_) unsupported("a choice that depends on an untracked amount of gas");
    return term_;
}

Bool operator!(const Bool& a) {
    if (!a.is_tracked_) return a;
    if (a.term_.is_constant()) return a.term_ == term::zero;
    return {*a.store_, a.store_->is_zero(a.term_)};
}

Bool operator&&(const Bool& a, const Bool& b) {
    if (a.is(false) || b.is(true)) return a;
    if (b.is(false) || a.is(true)) return b;
    if (!a.is_tracked_ || !b.is_tracked_) return Bool::untracked();
    return {*a.store_, a.store_->both(a.term_, b.term_)};
}

Nat::Nat(term::Store& store, Term term) {
    if (term.is_constant()) {
        value_ = store.value(term);
    } else {
        store_ = &store;
        term_ = term;
        kind_ = Kind::symbolic;
    }
}

Nat Nat::gas_reading(term::Store& store, Term term) {
    Nat reading{store, term};
    reading.kind_ = Kind::gas_reading;
    return reading;
}

Term Nat::term(term::Store& store) const {
    if (!is_exact()) unsupported("a number that may not fit in 256 bits");
    return is_constant() ? store.constant(value_) : term_;
}

bool Nat::is_same_as(const Nat& other) const {
    return kind_ == other.kind_ && value_ == other.value_ && term_ == other.term_;
}

Word Nat::greatest() const { return is_constant() ? value_ : store_->facts(term_).max; }

Nat Nat::select(term::Store& store, const Bool& condition, const Nat& a, const Nat& b) {
    if (condition.is(true) || a.is_same_as(b)) return a;
    if (condition.is(false)) return b;
    if (!condition.is_tracked() || !a.is_exact() || !b.is_exact()) return untracked();
    return {store, store.ite(condition.term(), a.term(store), b.term(store))};
}

/// For a condition on `a` and `b`, which is constant unless one of them has a store.
Nat Nat::choose(const Bool& condition, const Nat& a, const Nat& b) {
    if (condition.is(true)) return a;
    if (condition.is(false)) return b;
    if (!condition.is_tracked()) return untracked();
    return select(*(a.store_ != nullptr ? a.store_ : b.store_), condition, a, b);
}

Nat Nat::apply(Op op, const Nat& a, const Nat& b) {
    if (!a.is_exact() || !b.is_exact()) return untracked();
    if (a.is_constant() && b.is_constant()) return Nat{term::compute(op, a.value_, b.value_, 0)};
    term::Store& store = *(a.store_ != nullptr ? a.store_ : b.store_);
    return {store, store.make(op, a.term(store), b.term(store))};
}

Nat operator+(const Nat& a, const Nat& b) {
    if (a.is_ample() || b.is_ample()) return Nat::ample();
    const bool fits = a.is_exact() && b.is_exact() && !add_overflows(a.greatest(), b.greatest());
    return fits ? Nat::apply(Op::Add, a, b) : Nat::untracked();
}

Nat operator*(const Nat& a, const Nat& b) {
    const bool fits = a.is_exact() && b.is_exact() && !mul_overflows(a.greatest(), b.greatest());
    return fits ? Nat::apply(Op::Mul, a, b) : Nat::untracked();
}

Nat operator-(const Nat& a, const Nat& b) {
    return a.is_ample() ? a : Nat::apply(Op::Sub, max(a, b), b);
}

Nat operator/(const Nat& a, const Nat& b) { return a.is_ample() ? a : Nat::apply(Op::Div, a, b); }

Nat operator%(const Nat& a, const Nat& b) {
    if (b.is_constant() && !b.value_.is_zero()) return Nat::apply(Op::Mod, a, b);
    return a.is_ample() ? Nat::untracked() : a - (a / b * b);
}

Nat min(const Nat& a, const Nat& b) {
    if (!a.is_ample() && !b.is_ample()) return Nat::choose(a < b, a, b);
    const Nat& limit = a.is_ample() ? b : a;
    const bool is_no_limit =
        limit.kind_ == Nat::Kind::gas_reading || (limit.is_constant() && limit.value_ >= ample_gas);
    return is_no_limit ? Nat::ample() : limit;
}

Nat max(const Nat& a, const Nat& b) { return Nat::choose(a < b, b, a); }

Bool operator==(const Nat& a, const Nat& b) {
    const Nat same = Nat::apply(Op::Eq, a, b);
    if (same.is_constant()) return !same.value_.is_zero();
    return same.is_exact() ? Bool{*same.store_, same.term_} : Bool::untracked();
}

Bool operator<(const Nat& a, const Nat& b) {
    if (a.is_ample() && b.is_exact()) return false;
    if (b.is_ample() && a.is_exact()) return true;
    const Nat less = Nat::apply(Op::Lt, a, b);
    if (less.is_constant()) return !less.value_.is_zero();
    return less.is_exact() ? Bool{*less.store_, less.term_} : Bool::untracked();
}

}  // namespace assay::symbolic
