// Seeded random words and terms, rich in the boundary values where rules and encodings break.
#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "term/model.hpp"

namespace assay::term {

class Dice {
public:
    explicit Dice(uint64_t seed) : engine_(seed) {}

    unsigned below(size_t bound) { return engine_() % bound; }

    template <typename Items>
    auto pick(const Items& items) {
        return items[below(items.size())];
    }

    unsigned position() {
        switch (below(4)) {
            case 0: return below(4);
            case 1: return 256 - below(3);
            case 2: return 8 * below(33);
            default: return below(257);
        }
    }

    Word word() {
        const Word dense{engine_(), engine_(), engine_(), engine_()};
        switch (below(10)) {
            case 0: return below(4);
            case 1: return position();
            case 2: return -Word{below(4)};
            case 3: return Word{1} << position();
            case 4: return low_mask(position());
            case 5: return low_mask(position()) ^ low_mask(position());
            case 6: return (Word{1} << position()) + below(5) - 2;
            case 7: return dense >> position();
            case 8: return below(40);
            default: return dense;
        }
    }

    Word word_within(const Facts& facts) {
        const unsigned choice = below(6);
        if (choice < 2) return choice == 0 ? facts.min : facts.max;
        return facts.confine(word());
    }

    Term variable(Store& store) {
        const std::string name = "v" + std::to_string(store.size());
        const unsigned choice = below(3);
        if (choice < 2) return store.variable(name, choice == 0 ? 256 : std::max(position(), 1U));
        const Word a = word();
        const Word b = word();
        return a == b ? store.variable(name)
                      : store.variable_between(name, std::min(a, b), std::max(a, b));
    }

    Model model(const Store& store, std::span<const Term> variables) {
        Model result(store);
        Word previous;
        for (const Term variable : variables) {
            previous = below(4) == 0 ? previous : word_within(store.facts(variable));
            result.set(variable, previous);
        }
        return result;
    }

private:
    std::mt19937_64 engine_;
};

/// One random expression, built with and without rewriting.
struct Twin {
    Term rewritten;
    Term verbatim;
};

/// Grows `count` expressions over `variables` from the operations `ops`, each on earlier ones.
inline std::vector<Twin> grow(Store& store, Dice& dice, std::span<const Term> variables,
                              std::span<const Op> ops, size_t count) {
    std::vector<Twin> pool;
    for (const Term variable : variables) pool.push_back({variable, variable});
    const auto fixed = [&](const Word& value) {
        return Twin{store.constant(value), store.constant(value)};
    };
    const auto operand = [&] {
        const unsigned choice = dice.below(6);
        if (choice < 2) return choice == 0 ? pool.back() : fixed(dice.word());
        return dice.pick(pool);
    };
    while (pool.size() < variables.size() + count) {
        const Op op = dice.pick(ops);
        const Twin a = operand();
        Twin b = arity(op) > 1 ? operand() : Twin{};
        Twin c = arity(op) > 2 ? operand() : Twin{};
        const bool shifts = op == Op::Shl || op == Op::Shr || op == Op::Sar;
        if (op == Op::Slice || (shifts && dice.below(3) > 0)) b = fixed(dice.position());
        if (op == Op::Slice || op == Op::Concat) c = fixed(dice.position());
        if (op == Op::Eq && dice.below(3) == 0) b = fixed(0);
        pool.push_back({store.make(op, a.rewritten, b.rewritten, c.rewritten),
                        store.make_verbatim(op, a.verbatim, b.verbatim, c.verbatim)});
    }
    return pool;
}

inline std::vector<Op> all_operations() {
    std::vector<Op> ops;
    for (size_t i = 0; i < op_count; ++i) {
        if (arity(static_cast<Op>(i)) > 0) ops.push_back(static_cast<Op>(i));
    }
    return ops;
}

}  // namespace assay::term
