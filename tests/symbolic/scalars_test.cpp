#include "symbolic/scalars.hpp"

#include <gtest/gtest.h>

#include "symbolic/stop.hpp"
#include "term/model.hpp"

namespace assay::symbolic {
namespace {

TEST(Nat, NeverWraps) {
    term::Store store;
    const Nat wide{store, store.variable("wide")};
    EXPECT_THROW((void)(wide + 1_n).term(store), Stop);
    EXPECT_THROW((void)(wide * 2_n).term(store), Stop);
    EXPECT_THROW((void)(Nat{Word::max()} + 1_n < 5_n).term(), Stop);
    EXPECT_EQ((Nat{Word{UINT64_MAX}} + 1_n).value(), Word{1} << 64);
}

TEST(Nat, AgreesWithTheNaturalNumbers) {
    term::Store store;
    const Term x = store.variable("x", 8);
    const Term y = store.variable("y", 8);
    const Nat a{store, x};
    const Nat b{store, y};
    for (const uint64_t first : {0, 1, 7, 255}) {
        for (const uint64_t second : {0, 1, 3, 255}) {
            term::Model model(store);
            model.set(x, first);
            model.set(y, second);
            const auto value = [&](const Nat& number) {
                return Natural{model.evaluate(number.term(store))};
            };
            const Natural p{first};
            const Natural q{second};
            EXPECT_EQ(value(a - b), p - q);
            EXPECT_EQ(value((a * b) + a), (p * q) + p);
            EXPECT_EQ(value(a / b), p / q);
            EXPECT_EQ(value(a % b), p % q);
            EXPECT_EQ(value(min(a, b)), min(p, q));
            EXPECT_EQ(model.holds((a <= b).term()), p <= q);
        }
    }
}

TEST(Nat, OnlyAFixedLimitIsLessThanAmpleGas) {
    term::Store store;
    const Nat share = Nat::ample() - (Nat::ample() / 64_n);
    const Term word = store.variable("word", 64);
    EXPECT_TRUE(min(Nat::gas_reading(store, word), share).is_ample());
    EXPECT_EQ(min(Nat{store, word}, share).term(store), word);
    EXPECT_EQ(min(Nat{2300_n}, share).value(), 2300);
}

}  // namespace
}  // namespace assay::symbolic
