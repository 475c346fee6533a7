// Queries of the shapes that DeFi libraries give rise to, at full width.
#include <gtest/gtest.h>

#include "solve/solver.hpp"

namespace assay::solve {
namespace {

using namespace term;

/// Checked arithmetic, whose checks join the path as they do when a contract runs.
struct Library : testing::Test {
    Term number(const Word& value) { return s.constant(value); }
    Term input(unsigned bits = 256) { return s.variable("input", bits); }
    void assume(Term condition) { path.push_back(condition); }
    Term input_from(const Word& least, unsigned bits) {
        const Term value = input(bits);
        assume(s.le(number(least), value));
        return value;
    }

    Term plus(Term a, Term b) {
        assume(s.le(a, s.add(a, b)));
        return s.add(a, b);
    }
    Term minus(Term a, Term b) {
        assume(s.le(s.sub(a, b), a));
        return s.sub(a, b);
    }
    Term times(Term a, Term b) {
        assume(s.bit_or(s.is_zero(a), s.eq(s.div(s.mul(a, b), a), b)));
        return s.mul(a, b);
    }
    Term over(Term a, Term b) {
        assume(b);
        return s.div(a, b);
    }
    Term down(Term a, Term b, Term divisor) { return over(times(a, b), divisor); }
    Term up(Term a, Term b, Term divisor) {
        return s.add(down(a, b, divisor), s.truth(s.mod(s.mul(a, b), divisor)));
    }
    Term wide(Term a, Term b, Term divisor) {
        assume(s.mul_overflows(a, b));
        assume(s.lt(s.make(Op::MulHigh, a, b), divisor));
        return s.make(Op::MulDiv, a, b, divisor);
    }
    Term quote(Term paid, Term reserve_in, Term reserve_out) {
        const Term net = times(paid, number(997));
        return down(net, reserve_out, plus(times(reserve_in, number(1000)), net));
    }

    Term top_bit(Term word, bool by_mask) {
        Term found = zero;
        for (unsigned step = 128; step > 0; step /= 2) {
            const Term rest = s.shr(word, found);
            const Term beyond =
                by_mask ? s.lt(number(low_mask(step)), rest) : s.truth(s.shr(rest, small(step)));
            found = by_mask ? s.bit_or(found, s.mul(beyond, small(step)))
                            : s.add(found, s.mul(beyond, small(step)));
        }
        return found;
    }

    Status negation_of(Term claim) {
        const Limits limits{.deadline = Clock::now() + std::chrono::seconds(120)};
        const Answer reachable = solver.check(path, nullptr, limits);
        EXPECT_EQ(reachable.status, Status::Sat);
        assume(s.is_zero(claim));
        return solver.check(path, reachable.model, limits).status;
    }
    void proves(Term claim) { EXPECT_EQ(negation_of(claim), Status::Unsat); }
    void refutes(Term claim) { EXPECT_EQ(negation_of(claim), Status::Sat); }

    static constexpr Word wad = 1'000'000'000'000'000'000;
    Store s;
    Solver solver{s};
    std::vector<Term> path;
    Term x = input();
    Term y = input();
    Term z = input();
};

TEST_F(Library, TheRemainderIsBelowTheDivisor) {
    proves(s.lt(minus(times(x, y), times(down(x, y, z), z)), z));
}

TEST_F(Library, MulDivIsMonotonic) {
    const Term larger = input();
    assume(s.le(x, larger));
    proves(s.le(down(x, y, z), down(larger, y, z)));
}

TEST_F(Library, AFractionRoundedUpIsAtMostTheWhole) {
    assume(s.le(y, z));
    proves(s.le(up(x, y, z), x));
}

TEST_F(Library, RoundingUpThenDownCanGain) {
    const Term amount = input_from(wad, 128);
    const Term a = input_from(wad, 96);
    const Term b = input_from(wad, 96);
    refutes(s.le(down(up(amount, a, b), b, a), amount));
}

TEST_F(Library, DividingThenMultiplyingNeverGains) {
    proves(s.le(down(down(x, number(wad), y), y, number(wad)), x));
}

TEST_F(Library, SharesOfAFeeSumToAtMostTheAmount) {
    const Term amount = input(128);
    const Term p = input(16);
    const Term q = input(16);
    const Term whole = number(10'000);
    assume(s.le(plus(p, q), whole));
    proves(s.le(plus(down(amount, p, whole), down(amount, q, whole)), amount));
}

TEST_F(Library, SharesRoundedUpCanExceedTheAmount) {
    const Term amount = input_from(wad, 128);
    const Term p = input(16);
    const Term q = input(16);
    const Term whole = number(10'000);
    assume(s.le(plus(p, q), whole));
    refutes(s.le(plus(up(amount, p, whole), up(amount, q, whole)), amount));
}

TEST_F(Library, TheBitwiseAverageIsTheAverage) {
    const Term two = small(2);
    const Term carry = s.div(plus(s.mod(x, two), s.mod(y, two)), two);
    proves(s.eq(plus(s.bit_and(x, y), s.div(s.bit_xor(x, y), two)),
                plus(plus(s.div(x, two), s.div(y, two)), carry)));
}

TEST_F(Library, TheSignedAverageLiesBetweenItsOperands) {
    assume(s.sle(x, y));
    const Term average = s.add(s.bit_and(x, y), s.sar(s.bit_xor(x, y), one));
    proves(s.both(s.sle(x, average), s.sle(average, y)));
}

TEST_F(Library, ASwapKeepsTheProduct) {
    const Term in = input_from(1, 112);
    const Term out = input_from(1, 112);
    const Term paid = input(112);
    proves(s.le(times(in, out), times(plus(in, paid), minus(out, quote(paid, in, out)))));
}

TEST_F(Library, ASwapLeavesAReserve) {
    const Term out = input_from(1, 112);
    proves(s.lt(quote(input(112), input_from(1, 112), out), out));
}

TEST_F(Library, APriceRoundedDownBreaksTheProduct) {
    const Term in = input_from(wad, 112);
    const Term out = input_from(wad, 112);
    const Term wanted = input(112);
    const Term left = minus(out, wanted);
    const Term paid = down(times(in, wanted), number(1000), times(left, number(997)));
    assume(paid);
    refutes(s.le(times(in, out), times(plus(in, paid), left)));
}

TEST_F(Library, SwappingBackNeverGains) {
    const Term a = input_from(1, 96);
    const Term b = input_from(1, 96);
    const Term paid = input(96);
    const Term got = quote(paid, a, b);
    proves(s.le(quote(got, minus(b, got), plus(a, paid)), paid));
}

TEST_F(Library, AVaultRoundTripThroughTheWideProductNeverGains) {
    const Term supply = input(112);
    const Term held = input(112);
    const Term amount = input(112);
    const Term shares = down(amount, plus(supply, one), plus(held, one));
    proves(
        s.le(wide(shares, plus(plus(held, amount), one), plus(plus(supply, shares), one)), amount));
}

TEST_F(Library, AFullWidthRoundTripNeverGains) {
    const Term shares = wide(z, plus(x, one), plus(y, one));
    proves(s.le(wide(shares, plus(plus(y, z), one), plus(plus(x, shares), one)), z));
}

TEST_F(Library, ADepositNeverLowersThePrice) {
    const Term supply = plus(input(112), one);
    const Term held = plus(input(112), one);
    const Term amount = input(112);
    const Term shares = down(amount, supply, held);
    proves(s.le(times(held, plus(supply, shares)), times(plus(held, amount), supply)));
}

TEST_F(Library, AWithdrawalNeverLowersThePrice) {
    const Term supply = input_from(1'000'000, 112);
    const Term held = input_from(1'000'000, 112);
    const Term amount = input(112);
    const Term burnt = up(amount, supply, held);
    proves(s.le(times(held, minus(supply, burnt)), times(minus(held, amount), supply)));
}

TEST_F(Library, TheTopBitIsFound) {
    assume(x);
    proves(s.eq(s.shr(x, top_bit(x, true)), one));
}

TEST_F(Library, MultiplyingFindsTheBottomBit) {
    assume(x);
    const Term bit = s.bit_and(x, s.add(s.bit_not(x), one));
    Term r = s.shl(
        s.shr(
            s.shl(
                number(0x8040405543005266443200005020610674053026020000107506200176117077_w),
                s.shl(
                    s.shr(
                        s.mul(
                            bit,
                            number(
                                0xb6db6db6ddddddddd34d34d349249249210842108c6318c639ce739cffffffff_w)),
                        small(250)),
                    small(2))),
            small(252)),
        small(5));
    r = s.bit_or(
        r, s.byte(number(0x001f0d1e100c1d070f090b19131c1706010e11080a1a141802121b1503160405_w),
                  s.bit_and(s.div(number(0xd76453e0), s.shr(bit, r)), small(31))));
    assume(s.eq(s.bit_and(s.shr(x, r), one), one));
    proves(s.eq(s.shl(s.shr(x, r), r), x));
}

TEST_F(Library, ParallelBitCountingAgreesWithALoop) {
    const Term word = input(32);
    Term count = zero;
    for (unsigned i = 0; i < 32; ++i) count = plus(count, s.bit_and(s.shr(word, small(i)), one));
    const auto keep = [&](Term value, unsigned shift, unsigned period) {
        return s.bit_and(s.shr(value, small(shift)), number(Word::max() / period));
    };
    const Term pairs = s.sub(word, keep(word, 1, 3));
    const Term nibbles = s.add(keep(pairs, 0, 5), keep(pairs, 2, 5));
    const Term bytes = keep(s.add(nibbles, s.shr(nibbles, small(4))), 0, 17);
    proves(s.eq(count, s.shr(s.mul(bytes, number(Word::max() / 255)), small(248))));
}

TEST_F(Library, TwoLogarithmsAgree) { proves(s.eq(top_bit(x, true), top_bit(x, false))); }

TEST_F(Library, SignExtensionIsTwoShifts) {
    const Term size = input(8);
    assume(s.lt(size, small(32)));
    const Term gap = minus(small(248), times(size, small(8)));
    proves(s.eq(s.sign_extend(x, size), s.sar(s.shl(x, gap), gap)));
}

TEST_F(Library, AShiftIsNotASignedDivision) {
    const Term count = input(8);
    assume(s.lt(count, small(255)));
    refutes(s.eq(s.sar(x, count), s.sdiv(x, s.shl(one, count))));
}

}  // namespace
}  // namespace assay::solve
