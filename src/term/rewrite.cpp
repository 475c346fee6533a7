#include "term/rewrite.hpp"

#include <bit>
#include <utility>
#include <vector>

#include "generated/rewrites.hpp"

namespace assay::term {
namespace {

using Kind = Token::Kind;

/// The indices of the rules whose patterns have `op` at their root.
std::span<const size_t> rules_for(Op op) {
    static const auto by_root = [] {
        std::array<std::vector<size_t>, op_count> result;
        for (size_t index = 0; index < rules().size(); ++index) {
            result.at(rules()[index].from.tokens().front().value).push_back(index);
        }
        return result;
    }();
    return by_root[static_cast<size_t>(op)];
}

/// The token after the tree that starts at `token`.
const Token* skip(const Token* token) {
    for (unsigned open = 1; open > 0; ++token) open = open + token->operand_count() - 1;
    return token;
}

unsigned count_runs(const Word& word) {
    unsigned count = 0;
    for (const uint64_t limb : (word & ~(word << 1)).limbs) count += std::popcount(limb);
    return count;
}

/// Written over `make`, so that it serves for terms and for constants.
template <typename Value, typename Make>
Value newton_inverse(Value odd, Value two, Value three, Make make) {
    Value inverse = make(Op::Xor, make(Op::Mul, odd, three), two);
    for (int step = 0; step < 6; ++step) {
        inverse = make(Op::Mul, inverse, make(Op::Sub, two, make(Op::Mul, odd, inverse)));
    }
    return inverse;
}

Word calculate(const Store& store, const Token*& next, const Bindings& bindings);

Word answer(const Store& store, Query query, const Token*& next, const Bindings& bindings) {
    const auto facts = [&] { return store.facts(bindings[next++->value]); };
    const auto operand = [&] { return calculate(store, next, bindings); };
    switch (query) {
        case Query::Min: return facts().min;
        case Query::Max: return facts().max;
        case Query::Must: return facts().must;
        case Query::May: return facts().may;
        case Query::BitLength: return bit_length(operand());
        case Query::TrailingZeros: return trailing_zeros(operand());
        case Query::Runs: return count_runs(operand());
        case Query::Same: return operand();
        case Query::Inverse:
            return newton_inverse<Word>(operand(), 2, 3, [](Op op, const Word& a, const Word& b) {
                return compute(op, a, b, 0);
            });
    }
    std::unreachable();
}

/// The value of a tree whose holes are constants, or stand under queries of their facts.
Word calculate(const Store& store, const Token*& next, const Bindings& bindings) {
    const Token token = *next++;
    if (token.kind == Kind::Literal) return token.value;
    if (token.kind == Kind::Hole) return store.value(bindings[token.value]);
    if (token.kind == Kind::Query) return answer(store, token.query(), next, bindings);

    std::array<Word, 3> operands;
    operands[0] = calculate(store, next, bindings);
    if (token.op() == Op::And && operands[0].is_zero()) {
        next = skip(next);
        return 0;
    }
    for (unsigned i = 1; i < token.operand_count(); ++i) {
        operands[i] = calculate(store, next, bindings);
    }
    return compute(token.op(), operands[0], operands[1], operands[2]);
}

Term build(Store& store, const Token*& next, const Bindings& bindings) {
    const Token token = *next++;
    if (token.kind == Kind::Literal) return small(token.value);
    if (token.kind == Kind::Hole) return bindings[token.value];
    if (token.kind == Kind::Operation) {
        std::array<Term, 3> operands{};
        for (unsigned i = 0; i < token.operand_count(); ++i) {
            operands[i] = build(store, next, bindings);
        }
        return store.make(token.op(), operands[0], operands[1], operands[2]);
    }
    if (token.query() == Query::Same) return build(store, next, bindings);
    if (token.query() == Query::Inverse) {
        return newton_inverse(build(store, next, bindings), small(2), small(3),
                              [&](Op op, Term a, Term b) { return store.make(op, a, b); });
    }
    return store.constant(answer(store, token.query(), next, bindings));
}

/// Backtracks over the orders of operands that commute. Its depth is that of the pattern.
class Matcher {
public:
    Matcher(Store& store, const Rule& rule) : store_(store), rule_(rule) {}

    bool matches(Op op, std::span<const Term> operands) {
        return descend(op, operands, {.next = rule_.from.tokens().data() + 1});
    }
    [[nodiscard]] const Bindings& bindings() const { return bindings_; }

private:
    /// A list of terms, kept in the frames of the callers.
    struct Cell {
        Term term;
        const Cell* rest;
        const Token* pattern = nullptr;
    };
    struct State {
        const Token* next;
        const Cell* pending = nullptr;   ///< Terms for the trees from `next` on.
        const Cell* deferred = nullptr;  ///< Terms under `same`, checked once all holes are bound.
        uint32_t bound = 0;
    };

    bool descend(Op op, std::span<const Term> operands, State state) {
        const size_t count = operands.size();
        const Cell third{count > 2 ? operands[2] : zero, state.pending};
        Cell second{count > 1 ? operands[1] : zero, count > 2 ? &third : state.pending};
        Cell first{operands[0], count > 1 ? &second : state.pending};
        state.pending = &first;
        if (advance(state)) return true;
        if (!commutes(op)) return false;
        std::swap(first.term, second.term);
        return advance(state);
    }

    bool advance(State state) {
        while (state.pending != nullptr) {
            const Term term = state.pending->term;
            const Token token = *state.next++;
            state.pending = state.pending->rest;
            if (token.kind == Kind::Operation) {
                return store_.op(term) == token.op() &&
                       descend(token.op(), store_.operands(term), state);
            }
            if (token.kind == Kind::Query) {
                const Cell cell{term, state.deferred, state.next};
                return advance({skip(state.next), state.pending, &cell, state.bound});
            }
            if (!match_leaf(token, term, state.bound)) return false;
        }
        return finish(state.deferred);
    }

    bool match_leaf(Token token, Term term, uint32_t& bound) {
        if (token.kind == Kind::Literal) return term == small(token.value);
        const uint32_t bit = 1U << token.value;
        if ((bound & bit) != 0) return bindings_[token.value] == term;
        bound |= bit;
        bindings_[token.value] = term;
        switch (token.sort) {
            case Sort::Any: return true;
            case Sort::Boolean: return store_.is_boolean(term);
            case Sort::Constant: return term.is_constant();
            case Sort::Position: return term <= small(largest_small);
        }
        std::unreachable();
    }

    bool finish(const Cell* deferred) {
        if (!condition_holds(store_, rule_, bindings_)) return false;
        for (; deferred != nullptr; deferred = deferred->rest) {
            const Token* next = deferred->pattern;
            if (build(store_, next, bindings_) != deferred->term) return false;
        }
        return true;
    }

    Store& store_;
    const Rule& rule_;
    Bindings bindings_{};
};

}  // namespace

std::span<const Rule> rules() { return generated::rewrites::table; }

Term instantiate(Store& store, const Pattern& pattern, const Bindings& bindings) {
    const Token* next = pattern.tokens().data();
    return build(store, next, bindings);
}

bool condition_holds(const Store& store, const Rule& rule, const Bindings& bindings) {
    const Token* next = rule.condition.tokens().data();
    return !calculate(store, next, bindings).is_zero();
}

std::optional<Rewrite> rewrite(Store& store, Op op, const std::array<Term, 3>& operands) {
    for (const size_t index : rules_for(op)) {
        const Rule& rule = rules()[index];
        Matcher matcher(store, rule);
        if (matcher.matches(op, std::span(operands).first(arity(op)))) {
            return Rewrite{index, instantiate(store, rule.to, matcher.bindings())};
        }
    }
    return std::nullopt;
}

}  // namespace assay::term
