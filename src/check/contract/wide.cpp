#include "check/contract/wide.hpp"

#include <algorithm>
#include <ranges>

#include "lang/integer.hpp"

namespace assay::check::contract {
namespace {

using term::one;
using term::Op;
using term::zero;

Term limb(const Limbs& limbs, size_t index) { return index < limbs.size() ? limbs[index] : zero; }

Limbs trimmed(Limbs limbs) {
    while (!limbs.empty() && limbs.back() == zero) limbs.pop_back();
    return limbs;
}

bool is_word(const Limbs& limbs) { return trimmed(limbs).size() <= 1; }
bool is_nothing(const Limbs& limbs) { return trimmed(limbs).empty(); }

lang::Integer value_of(const term::Store& store, const Limbs& limbs) {
    lang::Integer value;
    for (const Term word : limbs | std::views::reverse) {
        value = (value << 256U) + lang::to_integer(store.value(word));
    }
    return value;
}

Limbs limbs_of(term::Store& store, lang::Integer value) {
    Limbs limbs;
    for (; value != 0; value >>= 256U) limbs.push_back(store.constant(lang::wrap_to_word(value)));
    return limbs;
}

}  // namespace

Term Arithmetic::unless_ruled_out(Term condition) {
    return condition.is_constant() || !path_.implies(store_.is_zero(condition)) ? condition : zero;
}

Limbs Arithmetic::sum(const Limbs& a, const Limbs& b) {
    const bool are_words = is_word(a) && is_word(b);
    Limbs result;
    Term carry = zero;
    for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        const Term both = store_.add(limb(a, i), limb(b, i));
        result.push_back(store_.add(both, carry));
        carry = store_.either(store_.add_overflows(limb(a, i), limb(b, i)),
                              store_.add_overflows(both, carry));
        if (are_words) carry = unless_ruled_out(carry);
    }
    result.push_back(carry);
    return trimmed(std::move(result));
}

Limbs Arithmetic::difference(const Limbs& a, const Limbs& b) {
    Limbs result;
    Term borrow = zero;
    for (size_t i = 0; i < a.size(); ++i) {
        const Term rest = store_.sub(a[i], limb(b, i));
        result.push_back(store_.sub(rest, borrow));
        borrow = store_.either(store_.lt(a[i], limb(b, i)), store_.lt(rest, borrow));
    }
    return trimmed(std::move(result));
}

Limbs Arithmetic::product(const Limbs& a, const Limbs& b) {
    Limbs result;
    for (size_t i = 0; i < a.size(); ++i) {
        for (size_t j = 0; j < b.size(); ++j) {
            const bool fits = unless_ruled_out(store_.mul_overflows(a[i], b[j])) == zero;
            Limbs part(i + j, zero);
            part.push_back(store_.mul(a[i], b[j]));
            if (!fits) part.push_back(store_.make(Op::MulHigh, a[i], b[j]));
            result = sum(result, part);
        }
    }
    return result;
}

Limbs Arithmetic::choice(Term condition, const Limbs& a, const Limbs& b) {
    Limbs result;
    for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        result.push_back(store_.ite(condition, limb(a, i), limb(b, i)));
    }
    return trimmed(std::move(result));
}

Term Arithmetic::is_below(const Limbs& a, const Limbs& b) {
    Term is_less = zero;
    for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        const Term is_tied = store_.both(store_.eq(limb(a, i), limb(b, i)), is_less);
        is_less = store_.either(store_.lt(limb(a, i), limb(b, i)), is_tied);
    }
    return is_less;
}

Term Arithmetic::is_same(const Limbs& a, const Limbs& b) {
    Term all = one;
    for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        all = store_.both(all, store_.eq(limb(a, i), limb(b, i)));
    }
    return all;
}

std::pair<Limbs, Limbs> Arithmetic::long_division(const Limbs& a, const Limbs& b) {
    if (is_nothing(b)) return {};
    const Term low = limb(a, 0);
    if (is_word(a) && is_word(b)) return {{store_.div(low, b[0])}, {store_.mod(low, b[0])}};
    if (std::ranges::all_of(a, &Term::is_constant) && std::ranges::all_of(b, &Term::is_constant)) {
        const lang::Integer dividend = value_of(store_, a);
        const lang::Integer divisor = value_of(store_, b);
        return {limbs_of(store_, dividend / divisor), limbs_of(store_, dividend % divisor)};
    }
    if (is_word(a)) {
        const Term fits = is_same(b, {b[0]});
        return {{store_.ite(fits, store_.div(low, b[0]), zero)},
                {store_.ite(fits, store_.mod(low, b[0]), low)}};
    }
    if (is_word(b) && a.size() == 2 && store_.op(a[1]) == Op::MulHigh) {
        const Term x = store_.operand(a[1], 0);
        const Term y = store_.operand(a[1], 1);
        if (low == store_.mul(x, y)) {
            return {{store_.make(Op::MulDiv, x, y, b[0]), store_.div(a[1], b[0])},
                    {store_.mulmod(x, y, b[0])}};
        }
    }
    Limbs quotient(a.size());
    Limbs remainder(b.size());
    for (Term& word : quotient) word = store_.variable("quotient");
    for (Term& word : remainder) word = store_.variable("remainder");
    const Term is_right =
        store_.both(is_same(sum(product(quotient, b), remainder), a), is_below(remainder, b));
    definitions.push_back(store_.either(is_same(b, {}), is_right));
    return {quotient, remainder};
}

Wide Arithmetic::from_signed(Term word, unsigned bits) {
    const Term value = store_.slice(word, 0, bits);
    const Term sign = unless_ruled_out(store_.slice(word, bits - 1, 1));
    if (bits == 256) return {{value}, trimmed({zero, sign})};
    return {{value}, trimmed({store_.shl(sign, term::small(bits))})};
}

Term Arithmetic::low_word(const Wide& a) { return store_.sub(limb(a.plus, 0), limb(a.minus, 0)); }

Wide Arithmetic::reduce(const Wide& a) {
    if (is_nothing(a.minus) || is_nothing(a.plus)) return {trimmed(a.plus), trimmed(a.minus)};
    const Term is_negative = unless_ruled_out(is_below(a.plus, a.minus));
    return {choice(is_negative, {}, difference(a.plus, a.minus)),
            choice(is_negative, difference(a.minus, a.plus), {})};
}

Wide Arithmetic::add(const Wide& a, const Wide& b) {
    return {sum(a.plus, b.plus), sum(a.minus, b.minus)};
}

Wide Arithmetic::subtract(const Wide& a, const Wide& b) {
    Wide result = add(a, negate(b));
    if (!is_word(result.plus) || !is_word(result.minus)) return result;
    const Term plus = limb(result.plus, 0);
    const Term minus = limb(result.minus, 0);
    if (unless_ruled_out(store_.lt(plus, minus)) == zero) return store_.sub(plus, minus);
    if (unless_ruled_out(store_.lt(minus, plus)) == zero) return negate(store_.sub(minus, plus));
    return result;
}

Wide Arithmetic::multiply(const Wide& a, const Wide& b) {
    const Wide x = reduce(a);
    const Wide y = reduce(b);
    const Term is_negative = store_.ne(less(x, {}), less(y, {}));
    const Limbs size =
        product(choice(less(x, {}), x.minus, x.plus), choice(less(y, {}), y.minus, y.plus));
    return {choice(is_negative, {}, size), choice(is_negative, size, {})};
}

Wide Arithmetic::select(Term condition, const Wide& then, const Wide& otherwise) {
    return {choice(condition, then.plus, otherwise.plus),
            choice(condition, then.minus, otherwise.minus)};
}

Arithmetic::Division Arithmetic::divide(const Wide& a, const Wide& b) {
    const Wide x = reduce(a);
    const Wide y = reduce(b);
    const Term x_is_negative = less(x, {});
    const Term y_is_negative = less(y, {});
    const auto [quotient, remainder] = long_division(choice(x_is_negative, x.minus, x.plus),
                                                     choice(y_is_negative, y.minus, y.plus));
    const Term signs_differ = store_.ne(x_is_negative, y_is_negative);
    return {select(signs_differ, {{}, quotient}, {quotient, {}}),
            select(x_is_negative, {{}, remainder}, {remainder, {}})};
}

Term Arithmetic::equal(const Wide& a, const Wide& b) {
    return is_same(sum(a.plus, b.minus), sum(b.plus, a.minus));
}

Term Arithmetic::less(const Wide& a, const Wide& b) {
    return is_below(sum(a.plus, b.minus), sum(b.plus, a.minus));
}

}  // namespace assay::check::contract
