#include "term/store.hpp"

#include <gtest/gtest.h>

#include "random_terms.hpp"
#include "term/walk.hpp"

namespace assay::term {
namespace {

struct Terms : testing::Test {
    Store s;
    Term x = s.variable("x");
    Term y = s.variable("y");
    Term z = s.variable("z");
    Term ones = s.constant(Word::max());
    Term address_mask = s.constant(low_mask(160));
};

TEST_F(Terms, EqualRequestsGiveOneTerm) {
    EXPECT_EQ(s.add(x, y), s.add(y, x));
    EXPECT_NE(s.sub(x, y), s.sub(y, x));
    EXPECT_EQ(s.add(s.constant(1000), s.constant(24)), s.constant(1024));
    const Function f = s.declare({.name = "f"});
    EXPECT_EQ(s.apply(f, std::array{x, y}), s.apply(f, std::array{x, y}));
    EXPECT_NE(s.apply(f, std::array{x, y}), s.apply(f, std::array{y, x}));
}

TEST_F(Terms, ACopySharesOldTermsOnly) {
    const Term sum = s.add(x, s.constant(1000));
    Store copy(s);
    EXPECT_EQ(copy.add(x, copy.constant(1000)), sum);
    copy.mul(x, y);
    EXPECT_EQ(copy.size(), s.size() + 1);
}

TEST_F(Terms, BytesGlueBackFromEitherEnd) {
    const Term owner = s.variable("owner", 160);
    const Term packed = s.bit_or(s.shl(s.variable("fee", 16), small(184)), owner);
    for (const Term word : {x, owner, packed, s.add(x, y), s.sign_extend(x, small(2)),
                            s.ite(s.lt(x, y), x, y), s.mul(x, s.constant(0x300)), s.lt(x, y)}) {
        Term from_top = zero;
        Term from_bottom = zero;
        for (unsigned i = 0; i < 32; ++i) {
            from_top = s.concat(from_top, s.byte(word, small(i)), 8);
            from_bottom = s.concat(s.slice(word, 8 * i, 8), from_bottom, 8 * i);
        }
        EXPECT_EQ(from_top, word) << to_string(s, word) << " became " << to_string(s, from_top);
        EXPECT_EQ(from_bottom, word) << to_string(s, from_bottom);
    }
}

TEST_F(Terms, PackedFieldsReadBack) {
    const Term owner = s.variable("owner", 160);
    const Term keep = s.bit_not(s.shl(address_mask, small(8)));
    const Term slot = s.bit_or(s.bit_and(x, keep), s.mul(owner, small(256)));
    EXPECT_EQ(s.bit_and(s.div(slot, small(256)), address_mask), owner);
    EXPECT_EQ(s.bit_and(slot, small(0xff)), s.bit_and(x, small(0xff)));
    EXPECT_EQ(s.shr(s.shl(owner, small(96)), small(96)), owner);
}

TEST_F(Terms, FieldsAtSymbolicPositionsReadBack) {
    const Term bit = s.shl(one, s.slice(y, 0, 8));
    EXPECT_EQ(s.is_zero(s.bit_and(s.bit_or(x, bit), bit)), zero);
    EXPECT_EQ(s.is_zero(s.bit_and(s.bit_and(x, s.bit_not(bit)), bit)), one);

    const Term position = s.shl(s.slice(y, 0, 4), small(4));
    const Term value = s.variable("value", 16);
    const Term cleared = s.bit_and(x, s.bit_not(s.shl(s.constant(0xffff), position)));
    const Term packed = s.bit_or(cleared, s.shl(value, position));
    EXPECT_EQ(s.slice(s.shr(packed, position), 0, 16), value);
}

TEST_F(Terms, NegationsCancel) {
    const Term less = s.lt(x, y);
    EXPECT_EQ(s.is_zero(s.is_zero(less)), less);
    EXPECT_EQ(s.is_zero(s.is_zero(s.is_zero(x))), s.is_zero(x));
    EXPECT_EQ(s.is_zero(s.sub(x, y)), s.eq(x, y));
    EXPECT_EQ(s.either(less, s.is_zero(less)), one);
}

TEST_F(Terms, CompilerChecksBecomeOverflowPredicates) {
    EXPECT_EQ(s.lt(s.add(x, y), x), s.add_overflows(x, y));
    EXPECT_EQ(s.lt(x, s.sub(x, y)), s.lt(x, y));
    for (const Term a : {x, s.sub(x, z), s.add(x, one), s.div(x, z), s.constant(997)}) {
        for (const Term b : {y, s.constant(1000), small(32)}) {
            const Term passes = s.bit_or(s.is_zero(a), s.eq(s.div(s.mul(a, b), a), b));
            const Term fails = s.bit_and(s.truth(a), s.lt(s.div(ones, a), b));
            if (b == y) {
                EXPECT_EQ(passes, s.is_zero(s.mul_overflows(a, b))) << to_string(s, passes);
                EXPECT_EQ(fails, s.mul_overflows(a, b)) << to_string(s, fails);
            }
            for (const Term part : subterms(s, std::array{passes, fails})) {
                EXPECT_TRUE(s.op(part) != Op::Div || part == a) << to_string(s, part);
            }
        }
    }
}

TEST_F(Terms, RangesSettleNarrowArithmetic) {
    const Term a = s.variable("a", 112);
    const Term b = s.variable("b", 112);
    EXPECT_EQ(s.lt(s.add(a, b), a), zero);
    EXPECT_EQ(s.bit_or(s.is_zero(a), s.eq(s.div(s.mul(a, b), a), b)), one);
}

Term library_mul_div(Store& s, Term x, Term y, Term divisor) {
    const Term low = s.mul(x, y);
    const Term folded = s.mulmod(x, y, s.constant(Word::max()));
    const Term remainder = s.mulmod(x, y, divisor);
    const Term high = s.sub(s.sub(s.sub(folded, low), s.lt(folded, low)), s.lt(low, remainder));
    const Term twos = s.bit_and(divisor, s.sub(zero, divisor));
    const Term odd = s.div(divisor, twos);
    const Term shifted = s.bit_or(s.div(s.sub(low, remainder), twos),
                                  s.mul(high, s.add(s.div(s.sub(zero, twos), twos), one)));
    Term inverse = s.bit_xor(s.mul(small(3), odd), small(2));
    for (int i = 0; i < 6; ++i) inverse = s.mul(inverse, s.sub(small(2), s.mul(odd, inverse)));
    return s.mul(shifted, inverse);
}

TEST_F(Terms, WideMulDivIsRecognised) {
    const Term positive = s.add(s.variable("supply", 200), one);
    for (const Term divisor : {positive, s.constant(997), s.constant(1'000'000'000'000'000'000)}) {
        EXPECT_EQ(library_mul_div(s, x, y, divisor), s.make(Op::MulDiv, x, y, divisor));
    }
}

TEST_F(Terms, ModelsAreTotalAndKeepDeclaredBounds) {
    const Term day = s.variable_between("day", 1, 31);
    const Function twice = s.declare(
        {.name = "twice", .max = 100, .usual = [](std::span<const Word> in) { return in[0] * 2; }});
    const Term call = s.apply(twice, std::array{day});
    Model model(s);
    EXPECT_EQ(model.evaluate(call), 2);
    model.set(day, 0);
    EXPECT_EQ(model.evaluate(day), 1);
    model.set(day, 7);
    EXPECT_EQ(model.evaluate(call), 14);
    model.set(twice, std::array{Word{7}}, 127);
    EXPECT_EQ(model.evaluate(call), 100);
}

TEST_F(Terms, CopiesOfAModelRememberOnlySoMuchBetweenThem) {
    unsigned calls = 0;
    const Function counted = s.declare({.name = "counted", .usual = [&](std::span<const Word> in) {
                                            ++calls;
                                            return in[0];
                                        }});
    Term chain = s.apply(counted, std::array{x});
    for (unsigned i = 1; i < 10'000; ++i) chain = s.ite(s.eq(y, s.constant(i)), small(7), chain);
    std::vector<Model> models(30, Model(s));
    for (unsigned i = 0; i < models.size(); ++i) {
        models[i].set(x, i);
        EXPECT_EQ(models[i].evaluate(chain), i);
    }
    calls = 0;
    EXPECT_EQ(models.back().evaluate(chain), 29);
    EXPECT_EQ(calls, 0);
    EXPECT_EQ(models[1].evaluate(chain), 1);
    EXPECT_EQ(calls, 1);
}

TEST_F(Terms, SubstitutionIsSimultaneousAndRewrites) {
    EXPECT_EQ(substitute(s, s.sub(x, y), {{x, y}, {y, x}}), s.sub(y, x));
    EXPECT_EQ(substitute(s, s.ite(s.eq(x, y), z, x), {{y, x}}), z);
}

TEST_F(Terms, PrintsAsCalls) {
    EXPECT_EQ(to_string(s, s.lt(s.add(x, small(4)), y)), "lt(add(x, 4), y)");
}

TEST_F(Terms, DepthDoesNotOverflowTheStack) {
    constexpr unsigned depth = 1'000'000;
    Term chain = x;
    for (unsigned i = 0; i < depth; ++i) chain = s.ite(s.eq(y, s.constant(i)), small(7), chain);
    const Term test = s.eq(chain, small(9));
    Model model(s);
    model.set(x, 9);
    model.set(y, depth);
    EXPECT_TRUE(model.holds(test));
    EXPECT_EQ(substitute(s, test, {{y, small(5)}}), zero);
    EXPECT_TRUE(to_string(s, test).ends_with("..."));
}

}  // namespace
}  // namespace assay::term
