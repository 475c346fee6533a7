// Deep terms, on a thread like those that do the proving.
#include <gtest/gtest.h>

#include <thread>

#include "check/lean/statement.hpp"
#include "solve/encode.hpp"
#include "solve/smtlib.hpp"
#include "term/walk.hpp"

namespace assay {
namespace {

using namespace solve;
using namespace std::chrono_literals;
using term::Term;

struct Depth : testing::Test {
    /// No rule shortens it.
    Term chain(unsigned depth) {
        Term link = x;
        for (unsigned i = 0; i < depth / 2; ++i) link = store.add(link, store.lt(link, y));
        return link;
    }
    static void on_worker(const auto& work) { std::thread(work).join(); }

    term::Store store;
    Term x = store.variable("x");
    Term y = store.variable("y");
};

TEST_F(Depth, AMillionAreRewrittenEvaluatedAndRefused) {
    on_worker([&] {
        const Term deep = chain(1'000'000);
        const std::array conditions = {store.eq(deep, store.constant(777'777))};
        EXPECT_GT(subterms(store, conditions).size(), 1'000'000);
        term::Model model(store);
        model.set(y, Word::max());
        EXPECT_EQ(model.evaluate(deep), 500'000);
        EXPECT_EQ(substitute(store, deep, {{x, term::zero}, {y, term::small(9)}}), term::small(9));
        EXPECT_FALSE(check::lean::state(store, conditions));
        EXPECT_TRUE(find_bounds(Circuit(store, conditions)));
        EXPECT_NE(Solver(store).check(conditions, nullptr, {.deadline = Clock::now() + 1ms}).status,
                  Status::Unsat);
    });
}

TEST_F(Depth, LeanStatesTheDeepestThatItTakes) {
    const std::array conditions = {chain(996)};
    on_worker([&] { EXPECT_TRUE(check::lean::state(store, conditions)); });
}

TEST_F(Depth, Z3TakesTheDeepestThatItIsGiven) {
    const std::array conditions = {store.eq(chain(49'990), store.constant(777'777))};
    on_worker([&] {
        const Circuit circuit(store, conditions);
        for (const Engine engine :
             {Engine::Linear, Engine::Nonlinear, Engine::Algebraic, Engine::BitBlast}) {
            Smt smt;
            const bool is_bits = engine == Engine::BitBlast;
            const Formula formula =
                is_bits ? encode_bit_vectors(smt, circuit)
                        : encode_integers(smt, circuit, find_bounds(circuit).value(), engine);
            if (is_bits || engine == Engine::Nonlinear) {
                const Encoding encoding = is_bits ? Encoding::BitVectors : Encoding::Integers;
                EXPECT_GT(to_script(smt, formula, encoding).text.size(), circuit.size());
            }
            try {
                EXPECT_NE(smt.check(formula, engine, 0, {.deadline = Clock::now() + 100ms}).status,
                          Status::Unsat);
            } catch (const SmtError& error) {
                EXPECT_TRUE(std::string_view(error.what()).contains("memory")) << error.what();
            }
        }
    });
}

}  // namespace
}  // namespace assay
