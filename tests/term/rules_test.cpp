// Checks each rule on its own, then the rewriter and the facts on random expressions.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "random_terms.hpp"
#include "term/rewrite.hpp"
#include "term/walk.hpp"

namespace assay::term {
namespace {

/// Fills a rule's holes at random, with terms that have ranges and known bits.
class Filling {
public:
    Filling(Store& store, Dice& dice, const Rule& rule) : store_(store), dice_(dice) {
        std::set<uint16_t> filled;
        for (const Token token : rule.from.tokens()) {
            if (token.kind == Token::Kind::Hole && filled.insert(token.value).second) {
                bindings.at(token.value) = fill(token.sort);
            }
        }
    }

    Bindings bindings{};
    std::vector<Term> variables;

private:
    Term fill(Sort sort) {
        if (sort == Sort::Position) return small(dice_.position());
        if (sort == Sort::Constant) return store_.constant(constant());
        variables.push_back(sort == Sort::Boolean ? store_.variable("p", 1)
                                                  : dice_.variable(store_));
        if (sort == Sort::Boolean || dice_.below(3) > 0) return variables.back();
        const Op op = dice_.below(3) > 0 ? Op::And : Op::Or;
        return store_.make_verbatim(op, variables.back(), store_.constant(dice_.word()));
    }

    /// Some rules ask for the inverse of another constant's odd part.
    Word constant() {
        const Word odd = previous_ >> trailing_zeros(previous_);
        previous_ = dice_.below(8) == 0 ? pow(odd, sign_bit - 1) : dice_.word();
        return previous_;
    }

    Store& store_;
    Dice& dice_;
    Word previous_;
};

/// The value of one side of a rule, with no term built and so no other rule involved.
Word value_of(Store& store, const Token*& next, const Bindings& bindings, const Model& model) {
    const Token token = *next++;
    if (token.kind == Token::Kind::Literal) return token.value;
    if (token.kind == Token::Kind::Hole) return model.evaluate(bindings.at(token.value));
    if (token.kind == Token::Kind::Query) {
        Bindings operand{};
        operand[0] = token.query() <= Query::May
                         ? bindings.at(next++->value)
                         : store.constant(value_of(store, next, bindings, model));
        return store.value(instantiate(store, Pattern(token, hole(0, Sort::Any)), operand));
    }
    std::array<Word, 3> operands;
    for (unsigned i = 0; i < token.operand_count(); ++i) {
        operands.at(i) = value_of(store, next, bindings, model);
    }
    return compute(token.op(), operands[0], operands[1], operands[2]);
}

struct Trial {
    unsigned applicable = 0;
    unsigned wrong = 0;
};

Trial try_rule(const Rule& rule) {
    Store store;
    Dice dice(1);
    Trial trial;
    for (int attempt = 0; attempt < 200'000 && trial.applicable < 500; ++attempt) {
        const Filling filling(store, dice, rule);
        if (!condition_holds(store, rule, filling.bindings)) continue;
        ++trial.applicable;
        for (int sample = 0; sample < 6; ++sample) {
            const Model model = dice.model(store, filling.variables);
            const Token* from = rule.from.tokens().data();
            const Token* to = rule.to.tokens().data();
            const Word before = value_of(store, from, filling.bindings, model);
            if (before != value_of(store, to, filling.bindings, model)) ++trial.wrong;
        }
    }
    return trial;
}

TEST(Rules, EachKeepsTheValue) {
    for (const Rule& rule : rules()) {
        const Trial trial = try_rule(rule);
        EXPECT_GE(trial.applicable, 200U) << rule.name;
        EXPECT_EQ(trial.wrong, 0U) << rule.name;
    }
}

TEST(Rules, TheCheckCatchesARuleWithoutItsCondition) {
    for (const std::string_view name : {"div_factor", "lt_constant_first"}) {
        const auto rule = std::ranges::find(rules(), name, &Rule::name);
        ASSERT_NE(rule, rules().end());
        EXPECT_GT(try_rule({name, rule->from, rule->to}).wrong, 0U) << name;
    }
}

TEST(Rules, EachCanFireAndGivesTheSameValue) {
    for (size_t index = 0; index < rules().size(); ++index) {
        const Rule& rule = rules()[index];
        Store store;
        Dice dice(2);
        for (int attempt = 0; attempt < 200'000 && store.rule_counts()[index] < 20; ++attempt) {
            const Filling filling(store, dice, rule);
            if (!condition_holds(store, rule, filling.bindings)) continue;
            const Term built = instantiate(store, rule.from, filling.bindings);
            const Model model = dice.model(store, filling.variables);
            const Token* from = rule.from.tokens().data();
            ASSERT_EQ(model.evaluate(built), value_of(store, from, filling.bindings, model))
                << rule.name;
        }
        EXPECT_GT(store.rule_counts()[index], 0U) << rule.name;
    }
}

void check_random_expressions(std::span<const Op> ops) {
    for (uint64_t seed = 0; seed < 1500; ++seed) {
        Store store;
        Dice dice(seed);
        const std::array variables{dice.variable(store), dice.variable(store),
                                   store.variable("p", 1)};
        const std::vector<Twin> pool = grow(store, dice, variables, ops, 40);
        ASSERT_LT(store.size(), 5000U) << "seed " << seed << ": rules run away";
        for (int sample = 0; sample < 8; ++sample) {
            const Model model = dice.model(store, variables);
            for (const Twin& twin : pool) {
                const Word value = model.evaluate(twin.verbatim);
                ASSERT_TRUE(model.evaluate(twin.rewritten) == value &&
                            store.facts(twin.rewritten).admits(value) &&
                            store.facts(twin.verbatim).admits(value))
                    << "seed " << seed << ": " << to_string(store, twin.verbatim);
            }
        }
    }
}

using enum Op;

TEST(Rewriter, KeepsValuesAndFactsOfAllOperations) { check_random_expressions(all_operations()); }

TEST(Rewriter, KeepsValuesAndFactsOfPacking) {
    check_random_expressions(std::array{And, Or, Xor, Shl, Shr, Sar, Slice, Concat, Eq});
}

TEST(Rewriter, KeepsValuesAndFactsOfCheckedArithmetic) {
    check_random_expressions(std::array{Add, Sub, Mul, Div, Lt, Eq, Eq, And, Or, Ite});
}

}  // namespace
}  // namespace assay::term
