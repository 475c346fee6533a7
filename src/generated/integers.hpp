// Printed from spec/Term/Integers.lean by ./dev generate. Do not edit.
#pragma once

namespace assay::generated {

/// The operation as a formula, or null if it is better seen as a number.
template <class G>
G::Expression integer_test(G& g) {
    switch (g.op()) {
        case G::Op::Lt: {
            return (g.is_made(0, G::Op::MulHigh)
                ? g.lt(g.mul(g.first(0), g.second(0)), g.mul(g.two_to(256), g.input(1)))
                : g.lt(g.input(0), g.input(1)));
        }
        case G::Op::Slt: {
            return g.lt(g.ite(g.le(g.two_to(255), g.input(0)), g.sub(g.input(0), g.two_to(256)),
                    g.input(0)),
                g.ite(g.le(g.two_to(255), g.input(1)), g.sub(g.input(1), g.two_to(256)),
                    g.input(1)));
        }
        case G::Op::Eq: {
            return ((g.is_boolean(0) && g.is_boolean(1))
                ? g.eq(g.is_set(0), g.is_set(1))
                : g.eq(g.input(0), g.input(1)));
        }
        case G::Op::And: {
            if ((g.is_boolean(0) && g.is_boolean(1))) {
                return g.both(g.is_set(0), g.is_set(1));
            }
            break;
        }
        case G::Op::Or: {
            if ((g.is_boolean(0) && g.is_boolean(1))) {
                return g.either(g.is_set(0), g.is_set(1));
            }
            break;
        }
        case G::Op::Xor: {
            if ((g.is_boolean(0) && g.is_boolean(1))) {
                return g.differ(g.is_set(0), g.is_set(1));
            }
            break;
        }
        case G::Op::Ite: {
            if ((g.is_boolean(1) && g.is_boolean(2))) {
                return g.ite(g.is_set(0), g.is_set(1), g.is_set(2));
            }
            break;
        }
        case G::Op::AddOverflows: {
            return g.le(g.two_to(256), g.add(g.input(0), g.input(1)));
        }
        case G::Op::MulOverflows: {
            return g.le(g.two_to(256), g.mul(g.input(0), g.input(1)));
        }
        default: break;
    }
    return nullptr;
}

/// The operation as a number, or null if it has no exact one.
template <class G>
G::Expression integer_value(G& g) {
    switch (g.op()) {
        case G::Op::Add: {
            return (g.sum_wraps()
                ? g.sub(g.add(g.input(0), g.input(1)), g.two_to(256))
                : (g.fits()
                    ? g.add(g.input(0), g.input(1))
                    : g.ite(g.le(g.two_to(256), g.add(g.input(0), g.input(1))),
                        g.sub(g.add(g.input(0), g.input(1)), g.two_to(256)),
                        g.add(g.input(0), g.input(1)))));
        }
        case G::Op::Sub: {
            return (g.fits()
                ? g.sub(g.input(0), g.input(1))
                : g.ite(g.lt(g.input(0), g.input(1)),
                    g.add(g.sub(g.input(0), g.input(1)), g.two_to(256)),
                    g.sub(g.input(0), g.input(1))));
        }
        case G::Op::Mul: {
            return (g.fits()
                ? g.mul(g.input(0), g.input(1))
                : g.ite(g.lt(g.mul(g.input(0), g.input(1)), g.two_to(256)),
                    g.mul(g.input(0), g.input(1)),
                    g.remainder(g.mul(g.input(0), g.input(1)), g.two_to(256), true)));
        }
        case G::Op::Div: {
            return g.quotient(g.input(0), g.input(1), g.is_positive(1));
        }
        case G::Op::Sdiv: {
            return g.ite(g.both(g.differ(g.le(g.two_to(255), g.input(0)),
                        g.le(g.two_to(255), g.input(1))),
                    g.lt(g.zero(),
                        g.quotient(g.ite(g.le(g.two_to(255), g.input(0)),
                                g.sub(g.two_to(256), g.input(0)), g.input(0)),
                            g.ite(g.le(g.two_to(255), g.input(1)), g.sub(g.two_to(256), g.input(1)),
                                g.input(1)),
                            false))),
                g.sub(g.two_to(256),
                    g.quotient(g.ite(g.le(g.two_to(255), g.input(0)),
                            g.sub(g.two_to(256), g.input(0)), g.input(0)),
                        g.ite(g.le(g.two_to(255), g.input(1)), g.sub(g.two_to(256), g.input(1)),
                            g.input(1)),
                        false)),
                g.quotient(g.ite(g.le(g.two_to(255), g.input(0)), g.sub(g.two_to(256), g.input(0)),
                        g.input(0)),
                    g.ite(g.le(g.two_to(255), g.input(1)), g.sub(g.two_to(256), g.input(1)),
                        g.input(1)),
                    false));
        }
        case G::Op::Mod: {
            return g.remainder(g.input(0), g.input(1), g.is_positive(1));
        }
        case G::Op::Smod: {
            return g.ite(g.both(g.le(g.two_to(255), g.input(0)),
                    g.lt(g.zero(),
                        g.remainder(g.ite(g.le(g.two_to(255), g.input(0)),
                                g.sub(g.two_to(256), g.input(0)), g.input(0)),
                            g.ite(g.le(g.two_to(255), g.input(1)), g.sub(g.two_to(256), g.input(1)),
                                g.input(1)),
                            false))),
                g.sub(g.two_to(256),
                    g.remainder(g.ite(g.le(g.two_to(255), g.input(0)),
                            g.sub(g.two_to(256), g.input(0)), g.input(0)),
                        g.ite(g.le(g.two_to(255), g.input(1)), g.sub(g.two_to(256), g.input(1)),
                            g.input(1)),
                        false)),
                g.remainder(g.ite(g.le(g.two_to(255), g.input(0)), g.sub(g.two_to(256), g.input(0)),
                        g.input(0)),
                    g.ite(g.le(g.two_to(255), g.input(1)), g.sub(g.two_to(256), g.input(1)),
                        g.input(1)),
                    false));
        }
        case G::Op::AddMod: {
            return g.remainder(g.add(g.input(0), g.input(1)), g.input(2), g.is_positive(2));
        }
        case G::Op::MulMod: {
            return g.remainder(g.mul(g.input(0), g.input(1)), g.input(2), g.is_positive(2));
        }
        case G::Op::And: {
            return (g.is_boolean(0)
                ? g.ite(g.is_set(0),
                    (g.is_boolean(1) ? g.input(1) : g.remainder(g.input(1), g.two_to(1), true)),
                    g.zero())
                : (g.is_boolean(1)
                    ? g.ite(g.is_set(1),
                        (g.is_boolean(0) ? g.input(0) : g.remainder(g.input(0), g.two_to(1), true)),
                        g.zero())
                    : g.common()));
        }
        case G::Op::Or: {
            return g.sub(g.add(g.input(0), g.input(1)),
                (g.is_boolean(0)
                    ? g.ite(g.is_set(0),
                        (g.is_boolean(1) ? g.input(1) : g.remainder(g.input(1), g.two_to(1), true)),
                        g.zero())
                    : (g.is_boolean(1)
                        ? g.ite(g.is_set(1),
                            (g.is_boolean(0)
                                ? g.input(0)
                                : g.remainder(g.input(0), g.two_to(1), true)),
                            g.zero())
                        : g.common())));
        }
        case G::Op::Xor: {
            return g.sub(g.add(g.input(0), g.input(1)),
                g.mul(g.two_to(1),
                    (g.is_boolean(0)
                        ? g.ite(g.is_set(0),
                            (g.is_boolean(1)
                                ? g.input(1)
                                : g.remainder(g.input(1), g.two_to(1), true)),
                            g.zero())
                        : (g.is_boolean(1)
                            ? g.ite(g.is_set(1),
                                (g.is_boolean(0)
                                    ? g.input(0)
                                    : g.remainder(g.input(0), g.two_to(1), true)),
                                g.zero())
                            : g.common()))));
        }
        case G::Op::Not: {
            return g.sub(g.ones(), g.input(0));
        }
        case G::Op::Shl: {
            return g.ite(g.lt(g.mul(g.input(0), g.shift_factor()), g.two_to(256)),
                g.mul(g.input(0), g.shift_factor()),
                g.remainder(g.mul(g.input(0), g.shift_factor()), g.two_to(256), true));
        }
        case G::Op::Shr: {
            return g.quotient(g.input(0), g.shift_factor(), false);
        }
        case G::Op::Sar: {
            return g.ite(g.le(g.two_to(255), g.input(0)),
                g.sub(g.ones(), g.quotient(g.sub(g.ones(), g.input(0)), g.shift_factor(), false)),
                g.quotient(g.input(0), g.shift_factor(), false));
        }
        case G::Op::Ite: {
            return g.ite(g.is_set(0), g.input(1), g.input(2));
        }
        case G::Op::Concat: {
            return g.add(g.mul(g.low_span(),
                    (g.high_fits() ? g.input(0) : g.remainder(g.input(0), g.high_span(), true))),
                (g.low_fits() ? g.input(1) : g.remainder(g.input(1), g.low_span(), true)));
        }
        case G::Op::MulHigh: {
            return g.quotient(g.mul(g.input(0), g.input(1)), g.two_to(256), true);
        }
        case G::Op::MulDiv: {
            return (g.fits()
                ? g.quotient(g.mul(g.input(0), g.input(1)), g.input(2), g.is_positive(2))
                : g.ite(g.lt(g.quotient(g.mul(g.input(0), g.input(1)), g.input(2),
                            g.is_positive(2)),
                        g.two_to(256)),
                    g.quotient(g.mul(g.input(0), g.input(1)), g.input(2), g.is_positive(2)),
                    g.remainder(g.quotient(g.mul(g.input(0), g.input(1)), g.input(2),
                            g.is_positive(2)),
                        g.two_to(256), true)));
        }
        default: break;
    }
    return nullptr;
}

/// States what else is true of an operation that is a number.
template <class G>
void state_integer_facts(G& g) {
    switch (g.op()) {
        case G::Op::Mul: {
            if ((g.is_made(0, G::Op::Sdiv) && g.second_is(0, 1))) {
                g.require(g.implies(g.is_set(1),
                        g.eq(g.result(),
                            g.ite(g.lt(g.first(0),
                                    g.ite(g.both(g.le(g.two_to(255), g.first(0)),
                                            g.lt(g.zero(),
                                                g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                        g.sub(g.two_to(256), g.first(0)),
                                                        g.first(0)),
                                                    g.ite(g.le(g.two_to(255), g.input(1)),
                                                        g.sub(g.two_to(256), g.input(1)),
                                                        g.input(1)),
                                                    false))),
                                        g.sub(g.two_to(256),
                                            g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                    g.sub(g.two_to(256), g.first(0)), g.first(0)),
                                                g.ite(g.le(g.two_to(255), g.input(1)),
                                                    g.sub(g.two_to(256), g.input(1)), g.input(1)),
                                                false)),
                                        g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                g.sub(g.two_to(256), g.first(0)), g.first(0)),
                                            g.ite(g.le(g.two_to(255), g.input(1)),
                                                g.sub(g.two_to(256), g.input(1)), g.input(1)),
                                            false))),
                                g.add(g.sub(g.first(0),
                                        g.ite(g.both(g.le(g.two_to(255), g.first(0)),
                                                g.lt(g.zero(),
                                                    g.remainder(g.ite(g.le(g.two_to(255),
                                                                g.first(0)),
                                                            g.sub(g.two_to(256), g.first(0)),
                                                            g.first(0)),
                                                        g.ite(g.le(g.two_to(255), g.input(1)),
                                                            g.sub(g.two_to(256), g.input(1)),
                                                            g.input(1)),
                                                        false))),
                                            g.sub(g.two_to(256),
                                                g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                        g.sub(g.two_to(256), g.first(0)),
                                                        g.first(0)),
                                                    g.ite(g.le(g.two_to(255), g.input(1)),
                                                        g.sub(g.two_to(256), g.input(1)),
                                                        g.input(1)),
                                                    false)),
                                            g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                    g.sub(g.two_to(256), g.first(0)), g.first(0)),
                                                g.ite(g.le(g.two_to(255), g.input(1)),
                                                    g.sub(g.two_to(256), g.input(1)), g.input(1)),
                                                false))),
                                    g.two_to(256)),
                                g.sub(g.first(0),
                                    g.ite(g.both(g.le(g.two_to(255), g.first(0)),
                                            g.lt(g.zero(),
                                                g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                        g.sub(g.two_to(256), g.first(0)),
                                                        g.first(0)),
                                                    g.ite(g.le(g.two_to(255), g.input(1)),
                                                        g.sub(g.two_to(256), g.input(1)),
                                                        g.input(1)),
                                                    false))),
                                        g.sub(g.two_to(256),
                                            g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                    g.sub(g.two_to(256), g.first(0)), g.first(0)),
                                                g.ite(g.le(g.two_to(255), g.input(1)),
                                                    g.sub(g.two_to(256), g.input(1)), g.input(1)),
                                                false)),
                                        g.remainder(g.ite(g.le(g.two_to(255), g.first(0)),
                                                g.sub(g.two_to(256), g.first(0)), g.first(0)),
                                            g.ite(g.le(g.two_to(255), g.input(1)),
                                                g.sub(g.two_to(256), g.input(1)), g.input(1)),
                                            false)))))));
            }
            if ((g.is_made(1, G::Op::Sdiv) && g.second_is(1, 0))) {
                g.require(g.implies(g.is_set(0),
                        g.eq(g.result(),
                            g.ite(g.lt(g.first(1),
                                    g.ite(g.both(g.le(g.two_to(255), g.first(1)),
                                            g.lt(g.zero(),
                                                g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                        g.sub(g.two_to(256), g.first(1)),
                                                        g.first(1)),
                                                    g.ite(g.le(g.two_to(255), g.input(0)),
                                                        g.sub(g.two_to(256), g.input(0)),
                                                        g.input(0)),
                                                    false))),
                                        g.sub(g.two_to(256),
                                            g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                    g.sub(g.two_to(256), g.first(1)), g.first(1)),
                                                g.ite(g.le(g.two_to(255), g.input(0)),
                                                    g.sub(g.two_to(256), g.input(0)), g.input(0)),
                                                false)),
                                        g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                g.sub(g.two_to(256), g.first(1)), g.first(1)),
                                            g.ite(g.le(g.two_to(255), g.input(0)),
                                                g.sub(g.two_to(256), g.input(0)), g.input(0)),
                                            false))),
                                g.add(g.sub(g.first(1),
                                        g.ite(g.both(g.le(g.two_to(255), g.first(1)),
                                                g.lt(g.zero(),
                                                    g.remainder(g.ite(g.le(g.two_to(255),
                                                                g.first(1)),
                                                            g.sub(g.two_to(256), g.first(1)),
                                                            g.first(1)),
                                                        g.ite(g.le(g.two_to(255), g.input(0)),
                                                            g.sub(g.two_to(256), g.input(0)),
                                                            g.input(0)),
                                                        false))),
                                            g.sub(g.two_to(256),
                                                g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                        g.sub(g.two_to(256), g.first(1)),
                                                        g.first(1)),
                                                    g.ite(g.le(g.two_to(255), g.input(0)),
                                                        g.sub(g.two_to(256), g.input(0)),
                                                        g.input(0)),
                                                    false)),
                                            g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                    g.sub(g.two_to(256), g.first(1)), g.first(1)),
                                                g.ite(g.le(g.two_to(255), g.input(0)),
                                                    g.sub(g.two_to(256), g.input(0)), g.input(0)),
                                                false))),
                                    g.two_to(256)),
                                g.sub(g.first(1),
                                    g.ite(g.both(g.le(g.two_to(255), g.first(1)),
                                            g.lt(g.zero(),
                                                g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                        g.sub(g.two_to(256), g.first(1)),
                                                        g.first(1)),
                                                    g.ite(g.le(g.two_to(255), g.input(0)),
                                                        g.sub(g.two_to(256), g.input(0)),
                                                        g.input(0)),
                                                    false))),
                                        g.sub(g.two_to(256),
                                            g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                    g.sub(g.two_to(256), g.first(1)), g.first(1)),
                                                g.ite(g.le(g.two_to(255), g.input(0)),
                                                    g.sub(g.two_to(256), g.input(0)), g.input(0)),
                                                false)),
                                        g.remainder(g.ite(g.le(g.two_to(255), g.first(1)),
                                                g.sub(g.two_to(256), g.first(1)), g.first(1)),
                                            g.ite(g.le(g.two_to(255), g.input(0)),
                                                g.sub(g.two_to(256), g.input(0)), g.input(0)),
                                            false)))))));
            }
            break;
        }
        case G::Op::AddMod: {
            if (!(!(g.is_made(0, G::Op::Mod) && g.second_is(0, 2)) &&
                !(g.is_made(1, G::Op::Mod) && g.second_is(1, 2)))) {
                g.require(g.eq(g.result(),
                        g.remainder(g.add(((g.is_made(0, G::Op::Mod) && g.second_is(0, 2))
                                    ? g.first(0)
                                    : g.input(0)),
                                ((g.is_made(1, G::Op::Mod) && g.second_is(1, 2))
                                    ? g.first(1)
                                    : g.input(1))),
                            g.input(2), g.is_positive(2))));
            }
            break;
        }
        case G::Op::MulMod: {
            if (!(!(g.is_made(0, G::Op::Mod) && g.second_is(0, 2)) &&
                !(g.is_made(1, G::Op::Mod) && g.second_is(1, 2)))) {
                g.require(g.eq(g.result(),
                        g.remainder(g.mul(((g.is_made(0, G::Op::Mod) && g.second_is(0, 2))
                                    ? g.first(0)
                                    : g.input(0)),
                                ((g.is_made(1, G::Op::Mod) && g.second_is(1, 2))
                                    ? g.first(1)
                                    : g.input(1))),
                            g.input(2), g.is_positive(2))));
            }
            break;
        }
        case G::Op::Exp: {
            g.require(g.implies(g.eq(g.input(1), g.zero()), g.eq(g.result(), g.two_to(0))));
            g.require(g.implies(g.both(g.is_set(1),
                        g.either(g.le(g.input(0), g.two_to(0)), g.eq(g.input(1), g.two_to(0)))),
                    g.eq(g.result(), g.input(0))));
            break;
        }
        case G::Op::And: {
            if ((!g.is_boolean(0) && !g.is_boolean(1))) {
                g.require(g.both(g.le(g.zero(), g.common()),
                        g.both(g.le(g.common(), g.input(0)), g.le(g.common(), g.input(1)))));
            }
            if ((!g.is_boolean(0) && !g.is_boolean(1))) {
                g.require(g.implies(g.eq(g.input(0), g.input(1)), g.eq(g.common(), g.input(0))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.le(g.two_to(255), g.common()),
                        g.both(g.le(g.two_to(255), g.input(0)), g.le(g.two_to(255), g.input(1)))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.le(g.two_to(255),
                            g.sub(g.add(g.input(0), g.input(1)), g.common())),
                        g.either(g.le(g.two_to(255), g.input(0)),
                            g.le(g.two_to(255), g.input(1)))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.lt(g.sub(g.sub(g.add(g.input(0), g.input(1)), g.common()),
                                g.common()),
                            g.two_to(255)),
                        g.eq(g.le(g.two_to(255), g.input(0)), g.le(g.two_to(255), g.input(1)))));
            }
            break;
        }
        case G::Op::Or: {
            if ((!g.is_boolean(0) && !g.is_boolean(1))) {
                g.require(g.both(g.le(g.zero(), g.common()),
                        g.both(g.le(g.common(), g.input(0)), g.le(g.common(), g.input(1)))));
            }
            if ((!g.is_boolean(0) && !g.is_boolean(1))) {
                g.require(g.implies(g.eq(g.input(0), g.input(1)), g.eq(g.common(), g.input(0))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.le(g.two_to(255), g.common()),
                        g.both(g.le(g.two_to(255), g.input(0)), g.le(g.two_to(255), g.input(1)))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.le(g.two_to(255),
                            g.sub(g.add(g.input(0), g.input(1)), g.common())),
                        g.either(g.le(g.two_to(255), g.input(0)),
                            g.le(g.two_to(255), g.input(1)))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.lt(g.sub(g.sub(g.add(g.input(0), g.input(1)), g.common()),
                                g.common()),
                            g.two_to(255)),
                        g.eq(g.le(g.two_to(255), g.input(0)), g.le(g.two_to(255), g.input(1)))));
            }
            break;
        }
        case G::Op::Xor: {
            if ((!g.is_boolean(0) && !g.is_boolean(1))) {
                g.require(g.both(g.le(g.zero(), g.common()),
                        g.both(g.le(g.common(), g.input(0)), g.le(g.common(), g.input(1)))));
            }
            if ((!g.is_boolean(0) && !g.is_boolean(1))) {
                g.require(g.implies(g.eq(g.input(0), g.input(1)), g.eq(g.common(), g.input(0))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.le(g.two_to(255), g.common()),
                        g.both(g.le(g.two_to(255), g.input(0)), g.le(g.two_to(255), g.input(1)))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.le(g.two_to(255),
                            g.sub(g.add(g.input(0), g.input(1)), g.common())),
                        g.either(g.le(g.two_to(255), g.input(0)),
                            g.le(g.two_to(255), g.input(1)))));
            }
            if ((!g.is_non_negative(0) && !g.is_non_negative(1))) {
                g.require(g.eq(g.lt(g.sub(g.sub(g.add(g.input(0), g.input(1)), g.common()),
                                g.common()),
                            g.two_to(255)),
                        g.eq(g.le(g.two_to(255), g.input(0)), g.le(g.two_to(255), g.input(1)))));
            }
            if (g.is_made(1, G::Op::Xor)) {
                g.require(g.both(g.implies(g.eq(g.input(0), g.first(1)),
                            g.eq(g.result(), g.second(1))),
                        g.implies(g.eq(g.input(0), g.second(1)), g.eq(g.result(), g.first(1)))));
            }
            if (g.is_made(0, G::Op::Xor)) {
                g.require(g.both(g.implies(g.eq(g.input(1), g.first(0)),
                            g.eq(g.result(), g.second(0))),
                        g.implies(g.eq(g.input(1), g.second(0)), g.eq(g.result(), g.first(0)))));
            }
            break;
        }
        default: break;
    }
}

/// States all that the solver knows of a quotient and a remainder.
template <class G, class Expression>
void state_division_facts(G& g, Expression dividend, Expression divisor, bool is_positive) {
    g.require(g.both(g.le(g.zero(), g.quotient(dividend, divisor, is_positive)),
            g.le(g.zero(), g.remainder(dividend, divisor, is_positive))));
    g.require((is_positive
            ? g.both(g.eq(dividend,
                    g.add(g.mul(g.quotient(dividend, divisor, is_positive), divisor),
                        g.remainder(dividend, divisor, is_positive))),
                g.lt(g.remainder(dividend, divisor, is_positive), divisor))
            : g.ite(g.le(divisor, g.zero()),
                g.both(g.le(g.quotient(dividend, divisor, is_positive), g.zero()),
                    g.le(g.remainder(dividend, divisor, is_positive), g.zero())),
                g.both(g.eq(dividend,
                        g.add(g.mul(g.quotient(dividend, divisor, is_positive), divisor),
                            g.remainder(dividend, divisor, is_positive))),
                    g.lt(g.remainder(dividend, divisor, is_positive), divisor)))));
}

}  // namespace assay::generated
