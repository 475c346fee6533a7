#include "solve/solver.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "random_terms.hpp"

namespace assay::solve {
namespace {

using namespace term;
using namespace std::chrono_literals;

struct Solving : testing::Test {
    Answer check(const std::vector<Term>& conditions, const Witness& hint = nullptr) {
        Answer answer = solver.check(conditions, hint, {.deadline = Clock::now() + 60s});
        if (answer.status == Status::Sat) {
            for (const Term condition : conditions) EXPECT_TRUE(answer.model->holds(condition));
        }
        return answer;
    }
    Status status(const std::vector<Term>& conditions) { return check(conditions).status; }
    [[nodiscard]] uint64_t z3_calls() const {
        return solver.statistics().integer_calls + solver.statistics().bit_vector_calls;
    }
    Term fits(Term a, Term b) { return s.is_zero(s.mul_overflows(a, b)); }

    /// Asks for the factors of a product of two primes of 127 and 107 bits.
    std::vector<Term> factoring() {
        const Term a = s.variable_between("a", 2, low_mask(128));
        const Term b = s.variable_between("b", 2, low_mask(128));
        const Word product = (low_mask(127) - 24) * (low_mask(107) - 170);
        return {s.eq(s.mul(a, b), s.constant(product))};
    }

    Store s;
    Solver solver{s};
    Term x = s.variable("x");
    Term y = s.variable("y");
    Term z = s.variable("z");
    Function hash = s.declare({.name = "hash", .usual = [](std::span<const Word> in) {
                                   return (in[0] + 1) * 0x9e3779b97f4a7c15;
                               }});
    Term hash_x = s.apply(hash, std::array{x});
    Term hash_y = s.apply(hash, std::array{y});
};

TEST_F(Solving, ConstantsAndEmptyQueries) {
    EXPECT_EQ(status({}), Status::Sat);
    EXPECT_EQ(status({small(7)}), Status::Sat);
    EXPECT_EQ(status({x, zero}), Status::Unsat);
}

TEST_F(Solving, AHintThatFitsIsReturned) {
    const Witness first = check({s.lt(x, y)}).model;
    EXPECT_EQ(check({s.lt(x, y), s.ne(x, y)}, first).model, first);
}

TEST_F(Solving, UnrelatedVariablesKeepTheirValues) {
    const Term special = s.eq(s.mul(z, small(3)), small(21));
    const Witness first = check({special}).model;
    EXPECT_EQ(check({special, s.lt(x, y)}, first).model->evaluate(z), 7);
}

TEST_F(Solving, EasyQueriesDoNotReachZ3) {
    EXPECT_EQ(status({s.lt(x, y), s.lt(y, z), s.add_overflows(x, z), s.ne(hash_x, hash_y)}),
              Status::Sat);
    EXPECT_EQ(status({s.eq(x, y), s.eq(y, z), s.ne(x, z)}), Status::Unsat);
    EXPECT_EQ(status({s.eq(x, y), s.ne(hash_x, hash_y)}), Status::Unsat);
    EXPECT_EQ(status({s.lt(x, small(9)), s.lt(y, x), s.lt(small(20), s.add(x, y))}), Status::Unsat);
    EXPECT_EQ(z3_calls(), 0U);
}

TEST_F(Solving, OffsetsIntoAnArrayAreSettledByRanges) {
    const Term length = s.variable("length", 32);
    const Term end = s.add(small(100), s.mul(length, small(32)));
    EXPECT_EQ(status({s.lt(small(3), length), s.lt(end, small(228))}), Status::Unsat);
    const Term size = s.variable("size", 32);
    const Term padded = s.bit_and(s.add(size, small(31)), s.bit_not(small(31)));
    EXPECT_EQ(status({s.lt(padded, small(64)), s.lt(small(32), size)}), Status::Unsat);
    EXPECT_EQ(z3_calls(), 0U);
}

TEST_F(Solving, ARepeatedSumIsAProductOnceItsCountIsFixed) {
    Term total = zero;
    for (int i = 0; i < 11; ++i) total = s.add(total, x);
    EXPECT_EQ(status({s.lt(small(10), y), s.lt(y, small(12)), s.ne(total, s.mul(x, y))}),
              Status::Unsat);
    EXPECT_EQ(status({s.ne(total, s.mul(x, small(12)))}), Status::Sat);
    EXPECT_EQ(z3_calls(), 0U);
}

TEST_F(Solving, ACheapCheckLeavesZ3Alone) {
    EXPECT_EQ(solver.check(factoring(), nullptr, {.cheap_only = true}).status, Status::Unknown);
    EXPECT_EQ(z3_calls(), 0U);
}

TEST_F(Solving, ATransferCannotOverflowABalanceAndTheAnswerIsKept) {
    const std::vector query{s.is_zero(s.add_overflows(x, y)), s.le(z, x), s.add_overflows(y, z)};
    EXPECT_EQ(status(query), Status::Unsat);
    EXPECT_EQ(status(query), Status::Unsat);
    EXPECT_EQ(solver.statistics().by_cache, 1U);
}

TEST_F(Solving, AVaultRoundTripNeverGains) {
    const Term shares = s.div(s.mul(z, x), y);
    const Term back = s.div(s.mul(shares, s.add(y, z)), s.add(x, shares));
    EXPECT_EQ(
        status({x, y, fits(z, x), s.is_zero(s.add_overflows(y, z)),
                s.is_zero(s.add_overflows(x, shares)), fits(shares, s.add(y, z)), s.lt(z, back)}),
        Status::Unsat);
}

TEST_F(Solving, AWideQuotientWrapsUnlessTheHighWordIsBelowTheDivisor) {
    const Term high = s.make(Op::MulHigh, x, y);
    const Term shrinks = s.both(s.le(z, y), s.lt(s.make(Op::MulDiv, x, y, z), x));
    EXPECT_EQ(status({shrinks, s.lt(high, z)}), Status::Unsat);
    EXPECT_EQ(status({shrinks, z, s.le(high, z)}), Status::Sat);
}

TEST_F(Solving, BitIdentitiesAreProved) {
    EXPECT_EQ(
        status({s.ne(s.bit_and(x, s.bit_or(y, z)), s.bit_or(s.bit_and(x, y), s.bit_and(x, z)))}),
        Status::Unsat);
}

TEST_F(Solving, NoProofRestsOnAFunctionsUsualValue) {
    EXPECT_EQ(status({s.ne(x, y), s.eq(hash_x, hash_y)}), Status::Sat);
}

TEST_F(Solving, LemmasFollowTheirApplicationThroughSlicing) {
    solver.add_refiner([&](const Model&, std::span<const Term> found, std::vector<Term>& lemmas) {
        if (std::ranges::contains(found, hash_x)) lemmas.push_back(s.lt(hash_x, z));
    });
    EXPECT_EQ(status({s.lt(small(9), hash_x), s.lt(z, small(5))}), Status::Unsat);
    EXPECT_EQ(status({s.is_zero(z)}), Status::Sat);
}

TEST_F(Solving, ARefinerMakesAFunctionInjective) {
    solver.add_refiner([&](const Model&, std::span<const Term> found, std::vector<Term>& lemmas) {
        for (const Term a : found) {
            for (const Term b : found) {
                lemmas.push_back(s.implies(s.eq(a, b), s.eq(s.operand(a, 0), s.operand(b, 0))));
            }
        }
    });
    EXPECT_EQ(status({s.ne(x, y), s.eq(hash_x, hash_y)}), Status::Unsat);
    EXPECT_EQ(status({x, s.eq(hash_x, hash_y)}), Status::Sat);
}

TEST_F(Solving, AnApproximationsModelIsNotBelieved) {
    const Term odd_power = s.exp(small(3), s.bit_or(x, s.constant(sign_bit)));
    const std::array query{s.is_zero(odd_power)};
    EXPECT_EQ(solver.check(query, nullptr, {.deadline = Clock::now() + 300ms}).status,
              Status::Unknown);
}

TEST_F(Solving, ADeadlineGivesUnknownAndTheSolverStillWorks) {
    const Answer answer = solver.check(factoring(), nullptr, {.deadline = Clock::now() + 100ms});
    EXPECT_EQ(answer.status, Status::Unknown);
    EXPECT_EQ(answer.reason, "the solver ran out of time");
    EXPECT_EQ(status({s.lt(x, y), s.lt(y, z), s.lt(z, x)}), Status::Unsat);
}

TEST_F(Solving, AHugeQueryIsRefused) {
    Term total = x;
    for (int i = 0; i < 20'000; ++i) total = s.ite(s.lt(total, y), s.add(total, z), total);
    EXPECT_EQ(check({s.lt(total, x), s.is_zero(s.add_overflows(y, z))}).reason,
              "a query has more than 50000 terms");
}

TEST_F(Solving, ReducingAnOperandFirstChangesNothing) {
    EXPECT_EQ(status({s.ne(s.addmod(x, y, z), s.addmod(s.mod(y, z), s.mod(x, z), z))}),
              Status::Unsat);
    EXPECT_EQ(status({s.ne(s.mulmod(x, y, z), s.mulmod(s.mod(x, z), y, z))}), Status::Unsat);
    EXPECT_EQ(status({s.ne(s.mulmod(x, y, z), s.mulmod(s.mod(x, y), y, z))}), Status::Sat);
}

TEST_F(Solving, ASignedQuotientAndRemainderGiveBackTheDividend) {
    const Term differs = s.ne(s.add(s.mul(s.sdiv(x, y), y), s.smod(x, y)), x);
    EXPECT_EQ(status({y, differs}), Status::Unsat);
    EXPECT_EQ(status({differs}), Status::Sat);
}

TEST_F(Solving, AMemoryLimitGivesUnknown) {
    EXPECT_EQ(solver.check(factoring(), nullptr, {.z3_bytes = 1}).reason,
              "the solver ran out of memory");
}

TEST_F(Solving, CancellationGivesUnknown) {
    std::stop_source source;
    const std::jthread canceller([&] {
        std::this_thread::sleep_for(100ms);
        source.request_stop();
    });
    EXPECT_EQ(solver.check(factoring(), nullptr, {.stop = source.get_token()}).reason, "cancelled");
}

bool some_values_satisfy(const Store& store, const std::array<Term, 2>& variables,
                         const std::vector<Term>& conditions) {
    Model model(store);
    for (unsigned choice = 0; choice < 64; ++choice) {
        model.set(variables[0], store.facts(variables[0]).min + (choice / 8));
        model.set(variables[1], store.facts(variables[1]).min + (choice % 8));
        if (std::ranges::all_of(conditions, [&](Term test) { return model.holds(test); }))
            return true;
    }
    return false;
}

TEST(Ladder, AgreesWithTryingEveryValue) {
    constexpr uint64_t count = 1500;
    std::array<unsigned, 3> tally{};
    for (uint64_t seed = 0; seed < count; ++seed) {
        Store store;
        Dice dice(seed);
        const auto variable = [&] {
            const Word least = std::min(dice.word(), Word::max() - 7);
            return store.variable_between("v", least, least + 7);
        };
        const std::array variables{variable(), variable()};
        const std::vector<Twin> pool = grow(store, dice, variables, all_operations(), 10);
        std::vector<Term> verbatim;
        std::vector<Term> query;
        for (int i = 0; i < 2; ++i) {
            const Twin a = dice.pick(pool);
            const Word near = dice.model(store, variables).evaluate(a.verbatim) + dice.below(2);
            const Op test = dice.below(2) == 0 ? Op::Eq : Op::Lt;
            verbatim.push_back(store.make_verbatim(test, a.verbatim, store.constant(near)));
            query.push_back(store.make(test, a.rewritten, store.constant(near)));
        }
        // A wide variable that can be anything keeps the ladder from trying every value itself.
        if (seed % 4 != 0)
            query.push_back(
                store.ne(store.variable("wide"), store.add(variables[0], variables[1])));
        const Status status =
            Solver(store).check(query, nullptr, {.deadline = Clock::now() + 200ms}).status;
        ++tally.at(static_cast<size_t>(status));
        const bool satisfiable = some_values_satisfy(store, variables, verbatim);
        ASSERT_NE(status, satisfiable ? Status::Unsat : Status::Sat) << "seed " << seed;
    }
    EXPECT_GT(tally[static_cast<size_t>(Status::Sat)], count / 10);
    EXPECT_GT(tally[static_cast<size_t>(Status::Unsat)], count / 10);
    EXPECT_LT(tally[static_cast<size_t>(Status::Unknown)], count / 50);
}

}  // namespace
}  // namespace assay::solve
