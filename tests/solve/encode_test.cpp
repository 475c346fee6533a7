// Each stage that can answer `unsat` is tried on queries that a known model satisfies.
#include "solve/encode.hpp"

#include <gtest/gtest.h>

#include "random_terms.hpp"
#include "solve/linear.hpp"
#include "solve/simplify.hpp"
#include "term/walk.hpp"

namespace assay::solve {
namespace {

using namespace term;
using enum Op;

/// Random terms, a model, and conditions that are true in it.
struct Sample {
    Sample(uint64_t seed, std::span<const Op> ops, size_t count) : dice(seed) {
        for (const Twin& twin : grow(store, dice, variables, ops, count)) {
            terms.push_back(seed % 2 == 0 ? twin.verbatim : twin.rewritten);
        }
        terms.push_back(store.apply(function, std::array{dice.pick(terms)}));
        model.set_application(terms.back(), dice.word());
    }

    Term as_in_model(Term test) { return model.holds(test) ? test : store.is_zero(test); }
    Term has_its_value(Term term) { return store.eq(term, store.constant(model.evaluate(term))); }

    std::vector<Term> true_conditions() {
        std::vector<Term> conditions;
        for (int i = 0; i < 6; ++i) {
            const Op test = dice.pick(std::array{Eq, Lt, Lt, AddOverflows, MulOverflows});
            const Term a = dice.pick(terms);
            const Term near = store.constant(model.evaluate(a) + dice.below(3) - 1);
            conditions.push_back(as_in_model(dice.pick(terms)));
            conditions.push_back(
                as_in_model(store.make(test, a, dice.below(2) == 0 ? near : dice.pick(terms))));
        }
        return conditions;
    }

    Store store;
    Dice dice;
    Function function = store.declare({.name = "f", .min = 5, .max = low_mask(200)});
    std::array<Term, 3> variables{dice.variable(store), dice.variable(store),
                                  store.variable("p", 1)};
    Model model = dice.model(store, variables);
    std::vector<Term> terms;
};

const std::vector<Op> exact_in_integers = {
    Add, Sub, Mul, Div, Sdiv, Mod,   Smod,   AddMod,       MulMod,       Lt,      Slt,
    Eq,  Not, Shl, Shr, Ite,  Slice, Concat, AddOverflows, MulOverflows, MulHigh, MulDiv};

TEST(Bounds, AdmitEveryModel) {
    for (uint64_t seed = 0; seed < 6000; ++seed) {
        Sample sample(seed,
                      seed % 4 < 2 ? all_operations()
                                   : std::vector{Add, Sub, Mul, Ite, And, Or, Lt, Slice, Concat},
                      8);
        const Circuit circuit(sample.store, sample.true_conditions());
        const Bounds bounds = find_bounds(circuit).value_or(Bounds{});
        ASSERT_EQ(bounds.size(), circuit.size()) << "seed " << seed;
        for (Gate gate = 0; gate < circuit.size(); ++gate) {
            const auto value = [&](Gate of) { return sample.model.evaluate(circuit.term(of)); };
            ASSERT_TRUE(bounds[gate].facts.admits(value(gate))) << "seed " << seed;
            const Op op = circuit.op(gate);
            if (!bounds[gate].fits || op == MulDiv) continue;
            const Op wraps = op == Sub ? Lt : (op == Add ? AddOverflows : MulOverflows);
            const std::span<const Gate> in = circuit.inputs(gate);
            ASSERT_EQ(compute(wraps, value(in[0]), value(in[1]), 0), 0) << "seed " << seed;
        }
    }
}

TEST(Linear, FindsOnlyTrueIdentities) {
    unsigned found = 0;
    for (uint64_t seed = 0; seed < 3000; ++seed) {
        Sample sample(seed, std::array{Add, Add, Sub, Sub, Mul, Concat}, 6);
        Store& store = sample.store;
        const Term a = sample.dice.pick(sample.terms);
        const Term b = sample.dice.pick(sample.terms);
        const Term c = sample.dice.pick(sample.terms);
        const Term same =
            store.make_verbatim(Eq, store.make_verbatim(Add, a, b),
                                store.make_verbatim(Sub, store.add(c, c), store.sub(a, b)));
        if (!denies_identity(Circuit(store, std::array{store.make_verbatim(Eq, same, zero)})))
            continue;
        ++found;
        ASSERT_TRUE(sample.model.holds(same)) << "seed " << seed;
    }
    EXPECT_GT(found, 100U);
}

TEST(Simplify, KeepsTheSetOfModels) {
    for (uint64_t seed = 0; seed < 3000; ++seed) {
        Sample sample(seed, std::array{Add, Sub, Eq, Eq, Lt, And, Or, Ite, Slice}, 8);
        std::vector<Term> before = sample.true_conditions();
        before.resize(1 + sample.dice.below(before.size()));
        const std::vector<Term> after = simplify(sample.store, conjuncts(sample.store, before));
        for (int i = 0; i < 10; ++i) {
            const Model model =
                i == 0 ? sample.model : sample.dice.model(sample.store, sample.variables);
            const auto holds = [&](Term condition) { return model.holds(condition); };
            ASSERT_EQ(std::ranges::all_of(before, holds), std::ranges::all_of(after, holds))
                << "seed " << seed;
        }
    }
}

/// Z3's answer when the variables are fixed only after the encoding has been chosen.
Status decide(Smt& smt, Sample& sample, const std::vector<Term>& conditions, Engine engine) {
    const Circuit circuit(sample.store, conditions);
    const std::optional<Bounds> bounds = find_bounds(circuit);
    if (!bounds) return Status::Unsat;
    Formula formula = engine == Engine::BitBlast ? encode_bit_vectors(smt, circuit)
                                                 : encode_integers(smt, circuit, *bounds, engine);
    Z3_context z3 = smt.context();
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        Z3_ast symbol = formula.symbols[gate];
        if (symbol == nullptr) continue;
        const std::string value = to_decimal(sample.model.evaluate(circuit.term(gate)));
        formula.assertions.push_back(
            Z3_mk_eq(z3, symbol, Z3_mk_numeral(z3, value.c_str(), Z3_get_sort(z3, symbol))));
    }
    return smt.check(formula, engine, 0, {.deadline = Clock::now() + std::chrono::seconds(2)})
        .status;
}

/// The true value must be possible, and where the encoding is exact, no other.
void compare_with_evaluator(Engine engine, std::span<const Op> ops, bool exact, uint64_t count) {
    Smt smt;
    unsigned undecided = 0;
    for (uint64_t seed = 0; seed < count; ++seed) {
        Sample sample(seed, ops, 3);
        std::vector<Term> claims;
        Term all = one;
        for (const Term term : std::span(sample.terms).subspan(sample.variables.size())) {
            all = sample.store.both(all, sample.has_its_value(term));
        }
        if (seed % 4 < 2 && engine != Engine::BitBlast) claims = sample.true_conditions();
        claims.push_back(all);
        const Status right = decide(smt, sample, claims, engine);
        claims.back() = sample.store.is_zero(all);
        const Status wrong = exact ? decide(smt, sample, claims, engine) : Status::Unsat;
        ASSERT_NE(right, Status::Unsat) << "seed " << seed << ": " << to_string(sample.store, all);
        ASSERT_NE(wrong, Status::Sat) << "seed " << seed << ": " << to_string(sample.store, all);
        if (right == Status::Unknown || wrong == Status::Unknown) ++undecided;
    }
    EXPECT_LE(undecided, count / 20);
}

TEST(IntegerEncoding, AdmitsTheValueOfEveryOperation) {
    compare_with_evaluator(Engine::Nonlinear, all_operations(), false, 300);
}

TEST(IntegerEncoding, AdmitsTheValueOfEveryOperationWithoutFunctions) {
    compare_with_evaluator(Engine::Algebraic, all_operations(), false, 200);
}

TEST(IntegerEncoding, IsExactForArithmetic) {
    std::vector<Op> ops = exact_in_integers;
    std::erase_if(ops, [](Op op) { return op == Shl || op == Shr; });
    compare_with_evaluator(Engine::Nonlinear, ops, true, 300);
}

TEST(IntegerEncoding, IsExactForWideDivision) {
    Smt smt;
    for (uint64_t seed = 0; seed < 200; ++seed) {
        Sample sample(seed, {}, 0);
        Store& store = sample.store;
        const Term divisor =
            sample.dice.below(2) == 0 ? store.constant(sample.dice.word()) : sample.terms.back();
        const Term high = store.make(MulHigh, sample.variables[0], sample.variables[1]);
        const Term quotient = store.make(MulDiv, sample.variables[0], sample.variables[1], divisor);
        const Term test = sample.as_in_model(store.lt(high, divisor));
        const Term right = sample.has_its_value(quotient);
        ASSERT_EQ(decide(smt, sample, {test, right}, Engine::Nonlinear), Status::Sat) << seed;
        ASSERT_EQ(decide(smt, sample, {test, store.is_zero(right)}, Engine::Nonlinear),
                  Status::Unsat)
            << seed;
    }
}

TEST(IntegerEncoding, AdmitsTheValueOfBitwiseOperations) {
    compare_with_evaluator(Engine::Linear, std::array{And, Or, Xor, Xor}, false, 100);
}

/// Some lemmas speak of an operand's own operands, and random terms seldom have such a shape.
TEST(IntegerEncoding, AdmitsTheValueOfNestedOperations) {
    Smt smt;
    for (uint64_t seed = 0; seed < 60; ++seed) {
        Sample sample(seed, {}, 0);
        Store& store = sample.store;
        const Term x = sample.variables[0];
        const Term y = sample.variables[1];
        const Term z = sample.terms.back();
        for (const Term term : {store.make_verbatim(Mul, store.make_verbatim(Sdiv, x, y), y),
                                store.make_verbatim(Mul, y, store.make_verbatim(Sdiv, x, y)),
                                store.make_verbatim(AddMod, store.make_verbatim(Mod, x, y), z, y),
                                store.make_verbatim(MulMod, z, store.make_verbatim(Mod, x, y), y),
                                store.make_verbatim(Exp, sample.variables[2], x)}) {
            ASSERT_EQ(decide(smt, sample, {sample.has_its_value(term)}, Engine::Nonlinear),
                      Status::Sat)
                << "seed " << seed << ": " << to_string(store, term);
        }
    }
}

TEST(BitVectorEncoding, IsExactButForPowers) {
    std::vector<Op> ops = all_operations();
    std::erase(ops, Exp);
    compare_with_evaluator(Engine::BitBlast, ops, true, 200);
}

TEST(BitVectorEncoding, AdmitsTheValueOfPowers) {
    compare_with_evaluator(Engine::BitBlast, std::array{Exp, Slice}, false, 30);
}

}  // namespace
}  // namespace assay::solve
